#include "acl/acl_clips.hpp"

#include <acl/compression/compress.h>
#include <acl/core/ansi_allocator.h>
#include <acl/decompression/decompress.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <string>

namespace sinew::bench {
namespace {

rtm::qvvf toAcl(const RigBone& bone) {
    return rtm::qvv_set(rtm::quat_load(bone.rotation.data()), rtm::vector_load3(bone.translation.data()),
                        rtm::vector_load3(bone.scale.data()));
}

/// Fills a whole pose, and takes from the rest pose what a clip leaves out.
// NOLINTBEGIN(readability-identifier-naming): the names are ACL's
struct PoseWriter : acl::track_writer {
    static constexpr auto fromRest = acl::default_sub_track_mode::variable;
    static constexpr acl::default_sub_track_mode get_default_rotation_mode() { return fromRest; }
    static constexpr acl::default_sub_track_mode get_default_translation_mode() { return fromRest; }
    static constexpr acl::default_sub_track_mode get_default_scale_mode() { return fromRest; }

    [[nodiscard]] rtm::quatf get_variable_default_rotation(std::uint32_t bone) const { return rest[bone].rotation; }
    [[nodiscard]] rtm::vector4f get_variable_default_translation(std::uint32_t bone) const {
        return rest[bone].translation;
    }
    [[nodiscard]] rtm::vector4f get_variable_default_scale(std::uint32_t bone) const { return rest[bone].scale; }

    void write_rotation(std::uint32_t bone, rtm::quatf value) const { pose[bone].rotation = value; }
    void write_translation(std::uint32_t bone, rtm::vector4f value) const { pose[bone].translation = value; }
    void write_scale(std::uint32_t bone, rtm::vector4f value) const { pose[bone].scale = value; }

    const rtm::qvvf* rest = nullptr;
    rtm::qvvf* pose = nullptr;
};
// NOLINTEND(readability-identifier-naming)

class CompressedClips final : public AclClips {
public:
    CompressedClips(std::span<const RigBone> rest, std::span<const std::uint32_t> order,
                    std::span<const FramedClip> clips, float precision, float shell)
        : rest_(rest.size()), pose_(rest.size()), compressed_(clips.size()), contexts_(clips.size()) {
        std::ranges::transform(rest, rest_.begin(), toAcl);
        std::vector<std::uint32_t> trackOf(rest.size());
        std::vector<float> scales(rest.size()); // ACL takes its shell in each bone's own space
        for (std::uint32_t index = 0; index < order.size(); ++index) {
            const RigBone& bone = rest[order[index]];
            trackOf[order[index]] = index;
            scales[order[index]] = std::abs(bone.scale[0]) * (bone.parent < 0 ? 1.0F : scales[bone.parent]);
        }
        for (const FramedClip& clip : clips) {
            acl::track_array_qvvf& tracks = sources_.emplace_back(allocator_, static_cast<std::uint32_t>(rest.size()));
            for (const std::uint32_t bone : order) {
                acl::track_desc_transformf description;
                description.default_value = rest_[bone];
                description.output_index = bone;
                description.parent_index =
                    rest[bone].parent < 0 ? acl::k_invalid_track_index : trackOf[rest[bone].parent];
                description.precision = precision;
                description.shell_distance = shell / scales[bone];
                const auto frames = static_cast<std::uint32_t>(clip.frames.size());
                acl::track_qvvf track =
                    acl::track_qvvf::make_reserve(description, allocator_, frames, clip.framesPerSecond);
                for (std::uint32_t frame = 0; frame < frames; ++frame) {
                    track[frame] = toAcl(clip.frames[frame][bone]);
                }
                tracks[trackOf[bone]] = std::move(track);
            }
        }
        compress();
    }

    void compress() override {
        acl::qvvf_transform_error_metric metric;
        acl::compression_settings settings = acl::get_default_compression_settings();
        settings.error_metric = &metric;
        for (std::size_t clip = 0; clip < sources_.size(); ++clip) {
            acl::compressed_tracks* made = nullptr;
            acl::output_stats statistics;
            if (const acl::error_result result =
                    acl::compress_track_list(allocator_, sources_[clip], settings, made, statistics);
                result.any()) {
                throw std::runtime_error{std::string{"ACL cannot compress a clip: "} + result.c_str()};
            }
            compressed_[clip] = {made,
                                 [this](acl::compressed_tracks* old) { allocator_.deallocate(old, old->get_size()); }};
            contexts_[clip].initialize(*made);
        }
    }

    [[nodiscard]] std::size_t bytes() const override {
        std::size_t sum = 0;
        for (const auto& clip : compressed_) {
            sum += clip->get_size();
        }
        return sum;
    }

    void play(std::size_t clip, std::span<const float> times) override {
        PoseWriter writer;
        writer.rest = rest_.data();
        writer.pose = pose_.data();
        for (const float time : times) {
            contexts_[clip].seek(time, acl::sample_rounding_policy::none);
            contexts_[clip].decompress_tracks(writer);
        }
    }

    void read(std::span<RigBone> bones) const override {
        for (std::size_t bone = 0; bone < bones.size(); ++bone) {
            rtm::quat_store(pose_[bone].rotation, bones[bone].rotation.data());
            rtm::vector_store3(pose_[bone].translation, bones[bone].translation.data());
            rtm::vector_store3(pose_[bone].scale, bones[bone].scale.data());
        }
    }

private:
    acl::ansi_allocator allocator_;
    std::vector<rtm::qvvf> rest_;
    std::vector<rtm::qvvf> pose_;
    std::vector<acl::track_array_qvvf> sources_;
    std::vector<std::shared_ptr<acl::compressed_tracks>> compressed_;
    std::vector<acl::decompression_context<acl::default_transform_decompression_settings>> contexts_;
};

} // namespace

std::unique_ptr<AclClips> makeAclClips(std::span<const RigBone> rest, std::span<const std::uint32_t> order,
                                       std::span<const FramedClip> clips, float precision, float shell) {
    return std::make_unique<CompressedClips>(rest, order, clips, precision, shell);
}

} // namespace sinew::bench
