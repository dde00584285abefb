#include <sinew/mixer/mixer.hpp>

#include "playback/step_record.hpp"

#include <core/base/prefetch.hpp>

// A Mixer's memory: making, copying, moving, reserving and prefetching it.

namespace sinew {

using namespace detail;

static_assert(sizeof(Mixer) <= 240, "a plain member of a Crowd must fit in four cache lines");

Mixer::Mixer(std::shared_ptr<const CoreModel> core, Allocator& allocator) noexcept
    : core_(std::move(core)), allocator_(&allocator) {}

Mixer::Mixer(const Mixer& other) : Mixer(other.core_, *other.allocator_) {
    assign(other).value();
}

Mixer::Mixer(Mixer&& other) noexcept : allocator_(other.allocator_) {
    *this = std::move(other);
}

Mixer& Mixer::operator=(const Mixer& other) {
    if (this != &other) {
        assign(other).value();
    }
    return *this;
}

// The source keeps its core and is left playing nothing, so it stays usable.
Mixer& Mixer::operator=(Mixer&& other) noexcept {
    if (this != &other) {
        core_ = other.core_;
        allocator_ = other.allocator_;
        record_ = std::move(other.record_);
        mainClock_ = other.mainClock_;
        speed_ = other.speed_;
        playing_ = std::move(other.playing_);
    }
    return *this;
}

Mixer::~Mixer() = default;

Result<void> Mixer::assign(const Mixer& other) {
    if (this == &other) {
        return {};
    }
    const StepRecord none;
    const StepRecord& record = other.record_ ? *other.record_ : none;
    SINEW_TRY(reserve(std::max(other.playing_.size(), record.intervals.size()), bool{other.record_}));
    core_ = other.core_;
    mainClock_ = other.mainClock_;
    speed_ = other.speed_;
    playing_.assign(other.playing_);
    if (record_) {
        record_->intervals.assign(record.intervals);
        record_->rootMotion = record.rootMotion;
        record_->seconds = record.seconds;
        record_->mayHaveEvents = record.mayHaveEvents;
        record_->cursor = record.cursor;
    }
    return {};
}

// A record always has room for an interval of each layer, so that advance() need not allocate.
Result<void> Mixer::reserve(std::size_t count, bool withRecord) {
    if (record_) {
        SINEW_TRY(record_->intervals.reserve(*allocator_, count, "events"));
    } else if (withRecord) {
        StepRecord fresh;
        SINEW_TRY(fresh.intervals.reserve(*allocator_, std::max(count, playing_.size()), "events"));
        SINEW_TRY(allocate(record_, *allocator_, "events", std::move(fresh)));
    }
    return playing_.reserve(*allocator_, count);
}

void Mixer::prefetch(int depth) const noexcept {
    if (playing_.isRecorded()) {
        depth == 0 ? prefetchBytes(&*record_, sizeof(StepRecord))
                   : prefetchBytes(record_->intervals.begin(), record_->intervals.size() * sizeof(LayerInterval));
    }
}

} // namespace sinew
