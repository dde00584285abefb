#pragma once

#include <core/baked/model.hpp>
#include <core/base/state_stream.hpp>
#include <sinew/mixer/animator.hpp>

// The frame round every snapshot: a header, and then a tagged section for each part that is not as it was made.
// docs/sinew-formats.md describes the bytes, and state_stream.hpp how a part is restored in two runs.

namespace sinew::detail {

enum class SnapshotOf : std::uint16_t { Model, CrowdMember, Animator };

constexpr std::uint32_t fourCc(const char (&letters)[5]) {
    return std::bit_cast<std::uint32_t>(std::array{letters[0], letters[1], letters[2], letters[3]});
}

/// In the order in which they are stored.
enum class SectionTag : std::uint32_t {
    Cloth = fourCc("CLTH"),
    Mixer = fourCc("MIXR"),
    Morphs = fourCc("MRPH"),
    Overrides = fourCc("OVRD"),
    Ik = fourCc("IKGL"),
    Source = fourCc("SRCE"),
    MaterialSet = fourCc("MATL"),
    Placement = fourCc("PLCE"),
    LastPose = fourCc("POSE"),
    Meshes = fourCc("MESH"),
};

template <typename Save>
void saveSection(StateWriter& out, SectionTag tag, const Save& save) noexcept {
    out(tag, std::uint32_t{0});
    const std::size_t start = out.size();
    save();
    const auto size = static_cast<std::uint32_t>(out.size() - start);
    out.overwrite(start - sizeof size, &size, sizeof size);
}

class SectionReader {
public:
    SectionReader(const StateReader& in, MorphListing morphs) noexcept : in_(in), morphs_(morphs) {}

    [[nodiscard]] bool commits() const noexcept { return in_.commits(); }
    /// Version 1 has its parts in a fixed order and no tags, and may list morphs by mesh.
    [[nodiscard]] bool isVersion1() const noexcept { return in_.version() == 1; }
    [[nodiscard]] MorphListing morphListing() const noexcept { return morphs_; }
    [[nodiscard]] StateReader& rest() noexcept { return in_; }

    [[nodiscard]] bool isNext(SectionTag tag) const noexcept {
        StateReader ahead = in_;
        SectionTag next{};
        ahead(next);
        return next == tag && !isVersion1();
    }

    template <typename Restore>
    Result<void> readIfPresent(SectionTag tag, const Restore& restore) {
        return isNext(tag) ? read(tag, restore) : Result<void>{};
    }

    Result<void> skipIfPresent(SectionTag tag) {
        return readIfPresent(tag, [](StateReader& section) {
            section.take(section.left());
            return Result<void>{};
        });
    }

    /// Calls restore(reader) for the next section, which must have that tag.
    template <typename Restore>
    Result<void> read(SectionTag tag, const Restore& restore) {
        SINEW_TRY(isNext(tag) ? Result<void>{} : invalid("a section is missing"));
        std::uint32_t size = 0;
        in_(tag, size);
        StateReader section{in_.take(size), commits(), in_.version()};
        SINEW_TRY(restore(section));
        return section.finished() ? Result<void>{} : invalid("a part does not fill its section");
    }

private:
    StateReader in_;
    MorphListing morphs_;
};

void beginSnapshot(StateWriter& out, const CoreModel& core, SnapshotOf kind) noexcept;
/// Writes the checksum, and gives the size.
Result<std::size_t> finishSnapshot(const StateWriter& out, std::span<std::byte> bytes);
/// Checks the header, and gives a reader for each of the two runs.
Result<std::array<SectionReader, 2>> openSnapshot(std::span<const std::byte> bytes, const CoreModel& core,
                                                  SnapshotOf kind);
/// The outcome of one run, as the user is to see it.
Result<void> finishRun(const Result<void>& outcome, SectionReader& in);

/// An owner's snapshot holds its animator's clip ids, which mean nothing in another model.
inline Result<void> checkOwnAnimator(const Animator& animator, const CoreModel& core) {
    return &animator.core() == &core ? Result<void>{}
                                     : badArgument("the mixer has been replaced by one of another core model");
}

template <typename Save>
std::size_t measureSnapshot(const CoreModel& core, const Save& save) noexcept {
    StateWriter out;
    beginSnapshot(out, core, {});
    save(out);
    return out.size();
}

template <typename Save>
Result<std::size_t> writeSnapshot(std::span<std::byte> bytes, const CoreModel& core, SnapshotOf kind,
                                  const Save& save) {
    StateWriter out{bytes};
    beginSnapshot(out, core, kind);
    save(out);
    return finishSnapshot(out, bytes);
}

template <typename Restore>
Result<void> readSnapshot(std::span<const std::byte> bytes, const CoreModel& core, SnapshotOf kind,
                          const Restore& restore) {
    Result<std::array<SectionReader, 2>> runs = openSnapshot(bytes, core, kind);
    SINEW_TRY(runs);
    for (SectionReader& in : *runs) {
        SINEW_TRY(finishRun(restore(in), in));
    }
    return {};
}

void savePose(const Pose& pose, StateWriter& out) noexcept;
Result<void> restorePose(Pose& pose, StateReader& in);

} // namespace sinew::detail
