#include "law_nine.hpp"

#include "support/laws.hpp"
#include "support/results.hpp"

#include <sinew/io/load.hpp>

namespace sinew::test {
namespace {

class LawNineOnRealRigs : public AssetTest, public ::testing::WithParamInterface<AnimatedAsset> {};

// In one test, since loading takes longer than all the checks.
TEST_P(LawNineOnRealRigs, SlicingCullingAndRollbackChangeNothing) {
    const auto core = must(loadCoreModel(GetParam().files()));
    for (std::uint32_t seed = 0; seed < lawSeeds(2, 24) && !HasFailure(); ++seed) {
        checkHoldersAgree(core, seed);
        checkSlicesAgree(core, seed);
        checkFadesAgree(core, seed);
        checkSkinIsNeverCulled(core, seed);
    }
}

INSTANTIATE_TEST_SUITE_P(Law, LawNineOnRealRigs, ::testing::ValuesIn(animatedAssets()),
                         ::testing::PrintToStringParamName());

} // namespace
} // namespace sinew::test
