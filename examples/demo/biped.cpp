#include "biped.hpp"

#include <array>
#include <functional>
#include <numbers>

namespace demo {
namespace {

using sinew::Vector3;

constexpr float pi = std::numbers::pi_v<float>;
constexpr float keysPerSecond = 30.0F;

/// A bone, and the tube of skin from its joint to its tip. Offsets are in metres from the parent's joint.
struct Segment {
    const char* name;
    const char* parent;
    Vector3 offset;
    Vector3 tip;
    float radius;
};

struct Side {
    const char* suffix;
    float x;
    float phase; // the sides are half a stride apart
};

constexpr std::array sides{Side{"_left", 1.0F, 0.0F}, Side{"_right", -1.0F, pi}};

/// The bone's index, or the number of bones if none has that name.
std::uint32_t boneNamed(const sinew::ModelData& data, const std::string& name) {
    return static_cast<std::uint32_t>(std::ranges::find(data.bones, name, &sinew::BoneData::name) - data.bones.begin());
}

/// Rings of vertices with rounded ends. Those near the joint also follow the parent, so that the joint bends smoothly.
void addTube(sinew::SubmeshData& mesh, const Segment& segment, const Vector3& joint, std::uint32_t bone,
             std::uint32_t parent) {
    constexpr std::uint32_t rings = 7;
    constexpr std::uint32_t spokes = 8;
    constexpr std::array<float, rings> along{-0.1F, 0.0F, 0.2F, 0.5F, 0.8F, 1.0F, 1.1F};
    constexpr std::array<float, rings> width{0.0F, 0.75F, 1.0F, 1.0F, 0.9F, 0.7F, 0.0F};
    constexpr std::array<float, rings> parentWeight{0.5F, 0.5F, 0.2F};

    const Vector3 axis = segment.tip.normalized();
    const Vector3 across = axis.unitOrthogonal();
    const auto first = static_cast<std::uint32_t>(mesh.positions.size());
    for (std::uint32_t ring = 0; ring < rings; ++ring) {
        for (std::uint32_t spoke = 0; spoke < spokes; ++spoke) {
            const Vector3 outward = Eigen::AngleAxisf{2.0F * pi * static_cast<float>(spoke) / spokes, axis} * across;
            mesh.positions.emplace_back(joint + along[ring] * segment.tip + width[ring] * segment.radius * outward);
            mesh.normals.push_back(width[ring] > 0.0F ? outward : Vector3{ring == 0 ? Vector3{-axis} : axis});

            const float shared = parent != bone ? parentWeight[ring] : 0.0F;
            mesh.influences.push_back({bone, 1.0F - shared});
            if (shared > 0.0F) {
                mesh.influences.push_back({parent, shared});
            }
            mesh.influenceStarts.push_back(static_cast<std::uint32_t>(mesh.influences.size()));

            if (ring + 1 < rings) {
                const std::uint32_t here = first + ring * spokes + spoke;
                const std::uint32_t next = first + ring * spokes + (spoke + 1) % spokes;
                mesh.indices.insert(mesh.indices.end(),
                                    {here, next, next + spokes, here, next + spokes, here + spokes});
            }
        }
    }
}

void addSegment(sinew::ModelData& data, const Segment& segment, const Side& side = {"", 1.0F, 0.0F}) {
    const auto bone = static_cast<std::uint32_t>(data.bones.size());
    // A parent is on the same side or in the middle. The root finds none, and gets its own index.
    const std::uint32_t parent =
        std::min(boneNamed(data, segment.parent + std::string{side.suffix}), boneNamed(data, segment.parent));
    data.bones.push_back({.name = segment.name + std::string{side.suffix},
                          .parent = parent != bone ? static_cast<std::int32_t>(parent) : -1,
                          .rest = {.translation = segment.offset.cwiseProduct(Vector3{side.x, 1.0F, 1.0F})}});
    addTube(data.meshes[0].submeshes[0], segment, sinew::restMatrices(data.bones)[bone].col(3), bone, parent);
}

void addBody(sinew::ModelData& data) {
    data.meshes.push_back({.name = "body", .skin = 0, .submeshes = {{.influenceStarts = {0}}}});
    addSegment(data, {"hips", "", {0.0F, 0.94F, 0.0F}, {0.0F, 0.2F, 0.0F}, 0.15F});
    addSegment(data, {"chest", "hips", {0.0F, 0.2F, 0.0F}, {0.0F, 0.34F, 0.0F}, 0.17F});
    addSegment(data, {"neck", "chest", {0.0F, 0.34F, 0.0F}, {0.0F, 0.09F, 0.0F}, 0.05F});
    addSegment(data, {"head", "neck", {0.0F, 0.09F, 0.0F}, {0.0F, 0.21F, 0.0F}, 0.1F});
    for (const Side& side : sides) {
        addSegment(data, {"upper_arm", "chest", {0.2F, 0.29F, 0.0F}, {0.0F, -0.29F, 0.0F}, 0.05F}, side);
        addSegment(data, {"forearm", "upper_arm", {0.0F, -0.29F, 0.0F}, {0.0F, -0.26F, 0.0F}, 0.04F}, side);
        addSegment(data, {"hand", "forearm", {0.0F, -0.26F, 0.0F}, {0.0F, -0.14F, 0.0F}, 0.04F}, side);
        addSegment(data, {"thigh", "hips", {0.09F, 0.0F, 0.0F}, {0.0F, -0.45F, 0.0F}, 0.08F}, side);
        addSegment(data, {"shin", "thigh", {0.0F, -0.45F, 0.0F}, {0.0F, -0.44F, 0.0F}, 0.06F}, side);
        addSegment(data, {"foot", "shin", {0.0F, -0.44F, 0.0F}, {0.0F, 0.0F, 0.19F}, 0.05F}, side);
    }
    data.skins.push_back(sinew::restPoseSkin(data.bones));
}

/// Samples a function of the phase, which goes from 0 to 2 pi over the clip.
template <typename T>
sinew::Keys<T> keysOf(float duration, const std::function<T(float)>& valueAt) {
    sinew::Keys<T> keys;
    const float intervals = std::round(duration * keysPerSecond);
    for (int key = 0; key <= static_cast<int>(intervals); ++key) {
        const float share = static_cast<float>(key) / intervals;
        keys.times.push_back(duration * share);
        keys.values.push_back(valueAt(2.0F * pi * share));
    }
    return keys;
}

/// Adds a track to the newest clip that turns a bone about one axis. About +X, a hanging limb swings backwards.
sinew::TrackData& turn(sinew::ModelData& data, const std::string& bone, const Vector3& axis,
                       const std::function<float(float)>& angleAt) {
    sinew::AnimationData& clip = data.animations.back();
    const auto rotationAt = [&](float phase) { return sinew::Quaternion{Eigen::AngleAxisf{angleAt(phase), axis}}; };
    clip.tracks.push_back(
        {.bone = boneNamed(data, bone), .rotation = keysOf<sinew::Quaternion>(clip.duration, rotationAt)});
    return clip.tracks.back();
}

/// Angles are in radians.
struct Gait {
    const char* name;
    float seconds;
    float stride;
    float knee;
    float elbow;
    float lean;
    float bounce; // metres
};

void addGait(sinew::ModelData& data, const Gait& gait) {
    data.animations.push_back({.name = gait.name, .duration = gait.seconds});
    const Vector3 x = Vector3::UnitX();
    const Vector3 hips = data.bones[0].rest.translation;
    turn(data, "hips", Vector3::UnitY(), [&](float phase) {
        return -0.2F * gait.stride * std::sin(phase);
    }).translation = keysOf<Vector3>(gait.seconds, [&](float phase) -> Vector3 {
        return hips + gait.bounce * (std::cos(2.0F * phase) - 1.0F) * Vector3::UnitY();
    });
    turn(data, "chest", x, [&](float phase) { return gait.lean + 0.02F * std::sin(2.0F * phase); });
    turn(data, "head", x, [&](float /*phase*/) { return -gait.lean; });
    for (const Side& side : sides) {
        const std::string suffix = side.suffix;
        const auto ahead = [&](float phase) { return std::sin(phase + side.phase); };
        // The knee bends most while its leg swings forward under the body.
        const auto lifted = [&](float phase) { return 0.5F + 0.5F * std::cos(phase + side.phase + 0.5F); };
        turn(data, "thigh" + suffix, x, [&](float phase) { return -gait.stride * (ahead(phase) + 0.3F); });
        turn(data, "shin" + suffix, x, [&](float phase) { return gait.knee * lifted(phase) * lifted(phase); });
        turn(data, "foot" + suffix, x, [&](float phase) { return 0.3F * gait.stride * ahead(phase); });
        turn(data, "upper_arm" + suffix, x, [&](float phase) { return 0.8F * gait.stride * ahead(phase); });
        turn(data, "forearm" + suffix, x, [&](float phase) { return gait.elbow * (0.2F * ahead(phase) - 1.0F); });
    }
}

void addWave(sinew::ModelData& data) {
    data.animations.push_back({.name = "wave", .duration = 2.0F});
    const Vector3 z = Vector3::UnitZ();
    turn(data, "upper_arm_right", z, [](float /*phase*/) { return -2.0F; });
    turn(data, "forearm_right", z, [](float phase) { return -0.9F + 0.45F * std::sin(3.0F * phase); });
}

} // namespace

sinew::ModelData makeBiped() {
    sinew::ModelData data;
    addBody(data);
    addGait(data, {"walk", 1.1F, 0.4F, 1.0F, 0.3F, 0.03F, 0.025F});
    addGait(data, {"run", 0.7F, 0.7F, 1.8F, 1.4F, 0.2F, 0.04F});
    addWave(data);
    return data;
}

} // namespace demo
