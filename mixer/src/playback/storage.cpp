#include "playback/journal.hpp"

// How a Mixer keeps its two lists: inline while they are short, and then in one block from its allocator.

namespace sinew {

using namespace detail;

namespace {

constexpr std::size_t bytesPerLayer = sizeof(Clock) + sizeof(Layer);

} // namespace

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
        release();
        copyClock(other);
        allocator_ = other.allocator_;
        layers_ = other.layers_;
        clocks_ = other.clocks_;
        heap_ = std::exchange(other.heap_, nullptr);
        journal_ = std::exchange(other.journal_, nullptr);
        other.reporting_ = false;
        count_ = std::exchange(other.count_, 0);
        doublings_ = std::exchange(other.doublings_, 0);
    }
    return *this;
}

Mixer::~Mixer() {
    release();
}

Result<void> Mixer::assign(const Mixer& other) {
    if (this == &other) {
        return {};
    }
    const Journal none;
    const Journal& journal = other.journal_ != nullptr ? *other.journal_ : none;
    SINEW_TRY(reserve(std::max<std::size_t>(other.count_, journal.passages.size()), other.journal_ != nullptr));
    copyClock(other);
    count_ = other.count_;
    std::copy_n(other.layerData(), count_, layerData());
    std::copy_n(other.clockData(), count_, clockData());
    if (journal_ != nullptr) {
        journal_->passages.assign(journal.passages);
        journal_->quietTravel = journal.quietTravel;
        journal_->seconds = journal.seconds;
        journal_->phaseFrom = journal.phaseFrom;
        journal_->phaseTo = journal.phaseTo;
    }
    return {};
}

void Mixer::copyClock(const Mixer& other) noexcept {
    core_ = other.core_;
    time_ = other.time_;
    duration_ = other.duration_;
    timeFactor_ = other.timeFactor_;
    speed_ = other.speed_;
    keepsPhase_ = other.keepsPhase_;
    phaseWaits_ = other.phaseWaits_;
    reporting_ = other.reporting_;
}

void Mixer::release() noexcept {
    if (heap_ != nullptr) {
        allocator_->deallocate(heap_, capacity() * bytesPerLayer, alignof(Clock));
    }
    if (journal_ != nullptr) {
        std::destroy_at(journal_);
        allocator_->deallocate(journal_, sizeof(Journal), alignof(Journal));
    }
}

Result<void> Mixer::reserve(std::size_t count, bool needsJournal) {
    if (needsJournal && journal_ == nullptr) {
        Journal fresh;
        SINEW_TRY(fresh.passages.reserve(*allocator_, std::max<std::size_t>(count, count_), "events"));
        void* memory = allocator_->allocate(sizeof(Journal), alignof(Journal));
        if (memory == nullptr) {
            return outOfMemory(sizeof(Journal), "events");
        }
        journal_ = std::construct_at(static_cast<Journal*>(memory), std::move(fresh));
    }
    SINEW_TRY(journal_ != nullptr ? journal_->passages.reserve(*allocator_, count, "events") : Result<void>{});
    if (count <= capacity()) {
        return {};
    }
    const std::size_t room = std::bit_ceil(count);
    const bool countable = room <= std::numeric_limits<std::uint32_t>::max();
    auto* clocks =
        static_cast<Clock*>(countable ? allocator_->allocate(room * bytesPerLayer, alignof(Clock)) : nullptr);
    if (clocks == nullptr) {
        return outOfMemory(room * bytesPerLayer, "playing clips");
    }
    std::uninitialized_copy_n(clockData(), count_, clocks);
    std::uninitialized_copy_n(layerData(), count_, reinterpret_cast<Layer*>(clocks + room));
    if (heap_ != nullptr) {
        allocator_->deallocate(heap_, capacity() * bytesPerLayer, alignof(Clock));
    }
    heap_ = clocks;
    doublings_ = static_cast<std::uint8_t>(std::countr_zero(room / inlineCapacity));
    return {};
}

Result<void> Mixer::insert(std::size_t index, const Layer& layer, const Clock& clock) {
    const bool needsJournal = reports(baked(core_->animation(layer.clip)), clock);
    SINEW_TRY(reserve(std::size_t{count_} + 1, needsJournal));
    reporting_ = reporting_ || needsJournal;
    std::copy_backward(layerData() + index, layerData() + count_, layerData() + count_ + 1);
    std::copy_backward(clockData() + index, clockData() + count_, clockData() + count_ + 1);
    layerData()[index] = layer;
    clockData()[index] = clock;
    ++count_;
    return {};
}

void Mixer::erase(std::size_t index) noexcept {
    std::copy(layerData() + index + 1, layerData() + count_, layerData() + index);
    std::copy(clockData() + index + 1, clockData() + count_, clockData() + index);
    --count_;
}

} // namespace sinew
