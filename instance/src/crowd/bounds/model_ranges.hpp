#pragma once

#include <core/baked/model.hpp>
#include <core/base/list.hpp>
#include <core/math/stretch.hpp>

// What a model's skin and clips can reach, bone by bone. It is read from the keys, so no moment of a clip is missed.

namespace sinew::detail {

/// The vertices that go with one bone, or with none.
struct SkinRange {
    Bounds box;             // in the bone's space; empty if there are none
    float radius = 0.0F;    // from the bone's origin
    float morphGain = 0.0F; // the most that the inverse bind lengthens a morph's offset
};

struct RestBone {
    SkinRange skin;
    Matrix3x4 matrix = Matrix3x4::Identity(); // in model space
    Bounds skinBox;                           // likewise
    float length = 0.0F;                      // of its translation
    float scale = 1.0F;                       // along its longest axis
    float gain = 1.0F;                        // the product of that and its ancestors'
};

/// How far one clip takes one bone from its rest transform.
struct BoneRange {
    std::uint32_t bone = 0;
    bool turns = false;                             // it is rotated or scaled
    Bounds shift{Vector3::Zero(), Vector3::Zero()}; // of its translation
    float scale = 0.0F;                             // the largest, along any axis
    float scaleRatio = 1.0F;                        // the largest, to the rest pose's, and at least 1
};

struct ClipRange {
    List<BoneRange> bones;   // without those that add nothing to what their ancestors do
    float morphReach = 0.0F; // how far its morph tracks can move a vertex, at weight 1
};

struct ModelRanges {
    Buffer<RestBone> bones;
    SkinRange boneless;
    Buffer<ClipRange> clips;
    Buffer<float> morphOffsets;     // the longest of each morph
    float defaultMorphReach = 0.0F; // at the default weights
    float minWeightSum = 1.0F;      // of any vertex
    float maxWeightSum = 1.0F;
    std::uint32_t maxInfluences = 1; // likewise
    float size = 1.0F;               // the longest side of the rest pose
};

/// Of the box's corner that is furthest from the origin.
[[nodiscard]] float radiusOfBox(const Bounds& box) noexcept;

Result<void> measureRanges(ModelRanges& ranges, const BakedModel& model, Allocator& allocator);

} // namespace sinew::detail
