#include <sinew/core/clip_editing.hpp>

#include <core/data/validate_animation.hpp>

namespace sinew {

using namespace detail;

Result<MaskData> makeMask(const ModelData& data, std::string name, const std::vector<MaskPart>& parts) {
    return catchOutOfMemory(data.file, [&]() -> Result<MaskData> {
        SINEW_TRY(validateBones(data));
        const std::vector<std::uint32_t> order = parentsFirst(data.bones);
        MaskData mask{std::move(name), std::vector<float>(data.bones.size())};
        for (const MaskPart& part : parts) {
            if (!(part.weight >= 0.0F && part.weight <= 1.0F)) {
                return badArgument("the weight of \"", part.bone, "\" is ", part.weight, ", but must be from 0 to 1");
            }
            std::vector<bool> covered(order.size());
            for (const std::uint32_t index : order) {
                const BoneData& bone = data.bones[index];
                covered[index] =
                    bone.name == part.bone || (part.descendants && bone.parent >= 0 && covered[bone.parent]);
                mask.weights[index] = covered[index] ? part.weight : mask.weights[index];
            }
            if (std::find(covered.begin(), covered.end(), true) == covered.end()) {
                return makeError(ErrorCode::NotFound, "no bone is named \"", part.bone, "\"");
            }
        }
        return mask;
    });
}

Result<MaskData> makeMask(const CoreSkeleton& skeleton, std::string name, const std::vector<MaskPart>& parts) {
    return catchOutOfMemory({}, [&]() -> Result<MaskData> {
        ModelData data;
        for (std::uint32_t index = 0; index < skeleton.boneCount(); ++index) {
            const std::optional<BoneId> parent = skeleton.parent(BoneId{index});
            data.bones.push_back(
                {std::string{skeleton.name(BoneId{index})}, parent ? static_cast<std::int32_t>(*parent) : -1});
        }
        return makeMask(data, std::move(name), parts);
    });
}

} // namespace sinew
