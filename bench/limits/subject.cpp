#include "limits/row.hpp"
#include "peers/character.hpp"
#include "peers/or_throw.hpp"

#include <sinew/core/bake.hpp>

#include <algorithm>
#include <array>
#include <cctype>

namespace sinew::bench {
namespace {

constexpr std::array subjectWeights{0.5F, 0.3F, 0.2F};

bool isGait(const AnimationData& clip) {
    std::string name = clip.name;
    std::ranges::transform(name, name.begin(), [](unsigned char letter) { return std::tolower(letter); });
    return std::ranges::any_of(std::array{"walk", "run", "jog", "strut", "fly"},
                               [&](const char* word) { return name.find(word) != std::string::npos; });
}

} // namespace

Subject loadSubject(const std::string& name, const std::string& assets) {
    ModelData data = loadWholeModel(name, assets);
    std::erase_if(data.animations, [](const AnimationData& clip) { return clip.duration < 0.25F; });
    std::stable_partition(data.animations.begin(), data.animations.end(), isGait);
    data.animations.resize(std::min(data.animations.size(), subjectWeights.size()));
    std::shared_ptr<const CoreModel> core = orThrow(bake(data));
    return {name, std::move(data), std::move(core)};
}

Model Subject::posedModel() const {
    Model model{core};
    for (std::uint32_t clip = 0; clip < core->animationCount(); ++clip) {
        orThrow(model.mixer().blendCycle(AnimationId{clip}, subjectWeights[clip], 0.0F));
    }
    model.update(0.0F);
    model.update(0.3F);
    return model;
}

} // namespace sinew::bench
