#include "harness/targets.hpp"
#include "support/random_model.hpp"

#include <gtest/gtest.h>

namespace sinew::test {
namespace {

class Mutation : public ::testing::TestWithParam<std::size_t> {};

/// Overwrites one place with a random byte, or with what parsers get wrong most.
std::string mutated(std::string input, Random& random) {
    using namespace std::string_view_literals;
    static constexpr std::array extremes{"\xFF\xFF\xFF\x7F"sv,
                                         "\xFF\xFF\xFF\xFF"sv,
                                         "\xFF\xFF\x7F\x7F"sv,
                                         "\0\0\x80\x7F"sv,
                                         "\0\0\0\0"sv,
                                         "\1\0\0\0"sv,
                                         "-1"sv,
                                         "9e37"sv};
    const std::string byte(1, static_cast<char>(random.below(256)));
    const std::string_view text = random.chance(0.5F) ? byte : extremes[random.below(extremes.size())];
    const std::size_t at = random.below(input.size());
    const std::size_t size = input.size();
    return input.replace(random.chance(0.5F) ? at : at / 4 * 4, text.size(), text).substr(0, size);
}

TEST_P(Mutation, SeedsLoadAndTheirDamagedFormsAreRefusedOrUsable) {
    const FuzzTarget& target = fuzzTargets()[GetParam()];
    const std::vector<std::string> seeds = target.seeds();
    Random random{7};
    std::size_t refused = 0;
    for (const std::string& seed : seeds) {
        SCOPED_TRACE(::testing::Message{} << "seed " << &seed - seeds.data());
        ASSERT_TRUE(target.run(seed));
        for (std::size_t round = 0; round < 600 / seeds.size(); ++round) {
            const std::string damaged =
                round % 4 == 0 ? seed.substr(0, random.below(seed.size())) : mutated(seed, random);
            refused += target.run(damaged) ? 0 : 1;
        }
    }
    EXPECT_GT(refused, 0U);
}

INSTANTIATE_TEST_SUITE_P(Fuzz, Mutation, ::testing::Range<std::size_t>(0, fuzzTargets().size()),
                         [](const auto& each) { return std::string{fuzzTargets()[each.param].name}; });

} // namespace
} // namespace sinew::test
