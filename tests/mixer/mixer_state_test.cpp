#include "support/fixtures.hpp"
#include "support/results.hpp"

#include <core/base/state_stream.hpp>
#include <sinew/mixer/mixer.hpp>

namespace sinew::test {
namespace {

// In a snapshot, the shared clock and the count take 31 bytes, a layer 16, and the numbers of its clock 26.
constexpr std::size_t phasePendingByte = 25;
constexpr std::size_t hasEventsByte = 26;
constexpr std::size_t firstFlagByte = 31 + 16 + 26;

std::vector<std::byte> savedBytes(const Mixer& mixer) {
    std::vector<std::byte> bytes(firstFlagByte + 8);
    detail::StateWriter out{bytes};
    mixer.save(out);
    EXPECT_EQ(out.size(), bytes.size());
    return bytes;
}

/// Whether the bytes restore. If they do, they must be saved again as they were.
bool restoresTo(Mixer& mixer, std::span<const std::byte> bytes) {
    detail::StateReader checking{bytes, false};
    if (!mixer.restore(checking)) {
        return false;
    }
    detail::StateReader storing{bytes, true};
    must(mixer.restore(storing));
    EXPECT_TRUE(sameBytes(savedBytes(mixer), bytes));
    return true;
}

TEST(MixerSnapshots, KeepEverySetOfFlagsThatTheyAccept) {
    enum Flag : unsigned { Ramp, AutoLock, Synchronized, Backward, Lifecycle, Started, Ended, Independent };
    for (const bool cycle : {true, false}) {
        Mixer mixer{baked(looseBones(1, {holdClip(0)}))};
        const PlayOptions play{.notices = true};
        must(cycle ? mixer.blendCycle({}, 1.0F, 0.0F, {.play = play}) : mixer.executeAction({}, {.play = play}));
        mixer.advance(0);
        std::vector<std::byte> bytes = savedBytes(mixer);
        for (unsigned flags = 0; flags < 256; ++flags) {
            const auto has = [&](unsigned flag) { return ((flags >> flag) & 1U) != 0; };
            for (unsigned flag = Ramp; flag <= Independent; ++flag) {
                bytes[firstFlagByte + flag] = static_cast<std::byte>(has(flag));
            }
            bytes[hasEventsByte] = static_cast<std::byte>(has(Lifecycle));
            const bool possible =
                cycle ? has(Ramp) && !has(Backward) && !has(Ended) && !(has(Synchronized) && has(Independent))
                      : !has(Synchronized) && !has(Independent) && (has(Started) || !has(Ended));
            EXPECT_EQ(restoresTo(mixer, bytes), possible) << "cycle " << cycle << ", flags " << flags;
        }
    }
}

TEST(MixerSnapshots, APhaseIsPendingOnlyWhileThereIsNoDuration) {
    const auto core = baked(looseBones(1, {holdClip(0, 2)}));
    Mixer saved{core};
    must(saved.blendCycle({}, 1.0F, 0.0F));
    must(saved.setPhase(0.25));
    Mixer mixer{core};
    ASSERT_TRUE(restoresTo(mixer, savedBytes(saved)));
    mixer.advance(0);
    EXPECT_EQ(mixer.animationTime(), 0.5);

    std::vector<std::byte> bytes = savedBytes(mixer);
    bytes[phasePendingByte] = std::byte{1};
    EXPECT_FALSE(restoresTo(mixer, bytes));
}

} // namespace
} // namespace sinew::test
