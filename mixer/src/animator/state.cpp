#include "animator/parts.hpp"

#include <mixer/snapshot.hpp>

namespace sinew {

using namespace detail;

// A part that is as it was made has no section, so equal states give equal bytes whatever has been allocated.
void Animator::save(StateWriter& out) const noexcept {
    const auto savePart = [&](SectionTag tag, const auto& part) { saveSection(out, tag, [&] { part.save(out); }); };
    savePart(SectionTag::Mixer, mixer_);
    if (!parts_) {
        return;
    }
    if (parts_->morpher && parts_->morpher->hasState()) {
        savePart(SectionTag::Morphs, *parts_->morpher);
    }
    if (!parts_->overrides.empty()) {
        savePart(SectionTag::Overrides, parts_->overrides);
    }
    if (parts_->ik.hasState()) {
        savePart(SectionTag::Ik, parts_->ik);
    }
    if (parts_->source && parts_->source->isSet()) {
        savePart(SectionTag::Source, *parts_->source);
    }
}

void Animator::resetParts() noexcept {
    if (!parts_) {
        return;
    }
    if (parts_->morpher) {
        parts_->morpher->resetState();
    }
    parts_->overrides.clearAll();
    parts_->ik.resetState();
    clearSource();
    cut();
}

Result<void> Animator::restore(SectionReader& in) {
    const auto restorePart = [&](SectionTag tag, auto make) {
        return in.readIfPresent(tag, [&](StateReader& section) -> Result<void> {
            const auto part = (this->*make)();
            SINEW_TRY(part);
            return (*part)->restore(section);
        });
    };
    SINEW_TRY(in.read(SectionTag::Mixer, [&](StateReader& section) { return mixer_.restore(section); }));
    if (in.commits()) {
        resetParts();
    }
    SINEW_TRY(restorePart(SectionTag::Morphs, &Animator::morpher));
    SINEW_TRY(restorePart(SectionTag::Overrides, &Animator::overrides));
    SINEW_TRY(restorePart(SectionTag::Ik, &Animator::ik));
    return in.readIfPresent(SectionTag::Source, [&](StateReader& section) -> Result<void> {
        SINEW_TRY(makeSource());
        return parts_->source->restore(core(), mixer_.allocator(), section);
    });
}

std::size_t Animator::snapshotSize() const noexcept {
    return measureSnapshot(core(), [&](StateWriter& out) { save(out); });
}

Result<std::size_t> Animator::saveSnapshot(std::span<std::byte> bytes) const {
    return writeSnapshot(bytes, core(), SnapshotOf::Animator, [&](StateWriter& out) { save(out); });
}

Result<void> Animator::restoreSnapshot(std::span<const std::byte> bytes) {
    return readSnapshot(bytes, core(), SnapshotOf::Animator, [&](SectionReader& in) { return restore(in); });
}

} // namespace sinew
