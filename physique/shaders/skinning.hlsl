// Skinning for sinew::HardwareModel. In your vertex shader:
//
//     SinewSkin skin = sinewBlend(weights, slots);
//     float3 modelPosition = sinewPosition(skin, position);
//     float3 modelNormal = normalize(sinewNormal(skin, normal));
//
// Define any of these first:
//     SINEW_MAX_BONES                entries in the constant buffer SinewPalette; 32 by default
//     SINEW_PALETTE(index)           gives the palette's float4 at an int index, in place of that buffer
//     SINEW_SCALED_DUAL_QUATERNIONS  the palette is PaletteFormat::ScaledDualQuaternion, not Rows3x4
//     SINEW_DUAL_QUATERNIONS         it is PaletteFormat::DualQuaternion, which holds only uniform scale
//     SINEW_STRETCHED                keeps normals perpendicular under non-uniform scale

#if defined(SINEW_SCALED_DUAL_QUATERNIONS)
#define SINEW_BONE_SIZE 6
#elif defined(SINEW_DUAL_QUATERNIONS)
#define SINEW_BONE_SIZE 2
#else
#define SINEW_BONE_SIZE 3
#endif

#ifndef SINEW_PALETTE
#ifndef SINEW_MAX_BONES
#define SINEW_MAX_BONES 32
#endif
cbuffer SinewPalette { float4 sinewPalette[SINEW_BONE_SIZE * SINEW_MAX_BONES]; };
#define SINEW_PALETTE(index) sinewPalette[index]
#endif

// The rows of one vertex's transform.
struct SinewSkin {
    float4 x;
    float4 y;
    float4 z;
};

// -1 where the transform mirrors, otherwise 1.
float sinewHandedness(SinewSkin skin) {
    return dot(skin.x.xyz, cross(skin.y.xyz, skin.z.xyz)) < 0.0 ? -1.0 : 1.0;
}

// Dual quaternions take a vertex to the vector part of sum(w y q) / sum(w q), where y is the point that a bone of
// weight w and rotation q takes it to.
struct SinewSum {
    float4 sizes;     // the sums of w, w size, w thickness and w size size
    float4 rotation;  // of w q
    float weight;     // of w, but for what is blended linearly
    SinewSkin points; // of w y q: the rows that give its x, y and z
    float4 pointsW;   // and the row for its w
    SinewSkin rows;   // of what is blended linearly
};

// q and -q are one rotation; the one nearer the sum takes the short way round.
float sinewSide(SinewSum sum, float4 rotation) {
    return dot(sum.rotation, rotation) < 0.0 ? -1.0 : 1.0;
}

#if SINEW_BONE_SIZE > 2

SinewSkin sinewBone(float slot) {
    int first = SINEW_BONE_SIZE * int(slot);
    SinewSkin bone;
    bone.x = SINEW_PALETTE(first);
    bone.y = SINEW_PALETTE(first + 1);
    bone.z = SINEW_PALETTE(first + 2);
    return bone;
}

void sinewAddRows(inout SinewSum sum, float weight, SinewSkin bone) {
    sum.rows.x += weight * bone.x;
    sum.rows.y += weight * bone.y;
    sum.rows.z += weight * bone.z;
}

#endif

#if SINEW_BONE_SIZE == 6

float4 sinewSizes(float slot) {
    SinewSkin bone = sinewBone(slot);
    float squares = dot(bone.x.xyz, bone.x.xyz) + dot(bone.y.xyz, bone.y.xyz) + dot(bone.z.xyz, bone.z.xyz);
    float thickness = sinewHandedness(bone) * length(SINEW_PALETTE(6 * int(slot) + 3));
    return float4(1.0, sqrt(squares / 3.0), thickness, squares / 3.0);
}

void sinewAdd(inout SinewSum sum, float weight, float slot) {
    SinewSkin bone = sinewBone(slot);
    float4 q = SINEW_PALETTE(6 * int(slot) + 3);
    // A bone that is nearly flat, or mirrored unlike the rest, has no rotation to share and is blended linearly.
    float thickness = sinewSizes(slot).z;
    float least = min(sign(sum.sizes.z) * thickness * sum.sizes.x, abs(sum.sizes.z));
    float rotated = weight * clamp(16.0 * least * sum.sizes.y / max(sum.sizes.w * sum.sizes.x, 1e-30), 0.0, 1.0);
    sinewAddRows(sum, weight - rotated, bone);
    q *= sinewSide(sum, q) * rotated / max(abs(thickness), 1e-30);
    sum.rotation += q;
    sum.weight += rotated;
    sum.points.x += q.w * bone.x + q.z * bone.y - q.y * bone.z;
    sum.points.y += q.w * bone.y + q.x * bone.z - q.z * bone.x;
    sum.points.z += q.w * bone.z + q.y * bone.x - q.x * bone.y;
    sum.pointsW -= q.x * bone.x + q.y * bone.y + q.z * bone.z;
}

SinewSkin sinewFinish(SinewSum sum, float slot) {
    float4 q = sum.rotation * (sum.weight / max(dot(sum.rotation, sum.rotation), 1e-30));
    SinewSkin skin = sum.rows;
    skin.x += q.w * sum.points.x - q.x * sum.pointsW + q.y * sum.points.z - q.z * sum.points.y;
    skin.y += q.w * sum.points.y - q.y * sum.pointsW + q.z * sum.points.x - q.x * sum.points.z;
    skin.z += q.w * sum.points.z - q.z * sum.pointsW + q.x * sum.points.y - q.y * sum.points.x;
    // The non-uniform scale of the whole character comes last. Every slot has a copy.
    float4 along = SINEW_PALETTE(6 * int(slot) + 4);
    float4 across = SINEW_PALETTE(6 * int(slot) + 5);
    SinewSkin scaled;
    scaled.x = along.x * skin.x + across.x * skin.y + across.z * skin.z;
    scaled.y = across.x * skin.x + along.y * skin.y + across.y * skin.z;
    scaled.z = across.z * skin.x + across.y * skin.y + along.z * skin.z;
    return scaled;
}

#elif SINEW_BONE_SIZE == 2

// Under uniform scale, y q is the scaled real part times the vertex, plus twice the dual part. So points.x sums the
// first, and points.y the second.
void sinewAdd(inout SinewSum sum, float weight, float slot) {
    int first = 2 * int(slot);
    float4 realPart = SINEW_PALETTE(first);
    float signedWeight = sinewSide(sum, realPart) * weight;
    float share = signedWeight / length(realPart);
    sum.rotation += share * realPart;
    sum.weight += weight;
    sum.points.x += signedWeight * realPart;
    sum.points.y += share * SINEW_PALETTE(first + 1);
}

SinewSkin sinewFinish(SinewSum sum, float slot) {
    float4 q = sum.rotation * (sum.weight / max(dot(sum.rotation, sum.rotation), 1e-30));
    float4 p = sum.points.x;
    float4 d = sum.points.y;
    float3 move = 2.0 * (q.w * d.xyz - d.w * q.xyz + cross(q.xyz, d.xyz));
    float3 spin = q.w * p.xyz + p.w * q.xyz;
    float diagonal = p.w * q.w - dot(p.xyz, q.xyz);
    SinewSkin skin;
    skin.x = float4(p.x * q.xyz + q.x * p.xyz + float3(diagonal, -spin.z, spin.y), move.x);
    skin.y = float4(p.y * q.xyz + q.y * p.xyz + float3(spin.z, diagonal, -spin.x), move.y);
    skin.z = float4(p.z * q.xyz + q.z * p.xyz + float3(-spin.y, spin.x, diagonal), move.z);
    return skin;
}

#else

void sinewAdd(inout SinewSum sum, float weight, float slot) {
    sinewAddRows(sum, weight, sinewBone(slot));
}

SinewSkin sinewFinish(SinewSum sum, float slot) {
    return sum.rows;
}

#endif

SinewSum sinewStart() {
    SinewSum sum = (SinewSum)0;
    return sum;
}

void sinewMeasureFour(inout SinewSum sum, float4 weights, float4 slots) {
#if SINEW_BONE_SIZE == 6
    sum.sizes += weights.x * sinewSizes(slots.x) + weights.y * sinewSizes(slots.y) +
                 weights.z * sinewSizes(slots.z) + weights.w * sinewSizes(slots.w);
#endif
}

void sinewAddFour(inout SinewSum sum, float4 weights, float4 slots) {
    sinewAdd(sum, weights.x, slots.x);
    sinewAdd(sum, weights.y, slots.y);
    sinewAdd(sum, weights.z, slots.z);
    sinewAdd(sum, weights.w, slots.w);
}

SinewSkin sinewBlend(float4 weights, float4 slots) {
    SinewSum sum = sinewStart();
    sinewMeasureFour(sum, weights, slots);
    sinewAddFour(sum, weights, slots);
    return sinewFinish(sum, slots.x);
}

// For eight influences.
SinewSkin sinewBlend(float4 weights, float4 slots, float4 moreWeights, float4 moreSlots) {
    SinewSum sum = sinewStart();
    sinewMeasureFour(sum, weights, slots);
    sinewMeasureFour(sum, moreWeights, moreSlots);
    sinewAddFour(sum, weights, slots);
    sinewAddFour(sum, moreWeights, moreSlots);
    return sinewFinish(sum, slots.x);
}

float3 sinewDirection(SinewSkin skin, float3 direction) {
    return float3(dot(skin.x.xyz, direction), dot(skin.y.xyz, direction), dot(skin.z.xyz, direction));
}

float3 sinewPosition(SinewSkin skin, float3 position) {
    return sinewDirection(skin, position) + float3(skin.x.w, skin.y.w, skin.z.w);
}

// Not of unit length.
float3 sinewNormal(SinewSkin skin, float3 normal) {
#ifdef SINEW_STRETCHED
    return sinewHandedness(skin) * float3(dot(cross(skin.y.xyz, skin.z.xyz), normal),
                                          dot(cross(skin.z.xyz, skin.x.xyz), normal),
                                          dot(cross(skin.x.xyz, skin.y.xyz), normal));
#else
    return sinewDirection(skin, normal);
#endif
}

// Not of unit length; w is the handedness.
float4 sinewTangent(SinewSkin skin, float4 tangent) {
    return float4(sinewDirection(skin, tangent.xyz), sinewHandedness(skin) * tangent.w);
}

// A tangent after morphing, for sinewTangent: its offsets are added, and it is rotated into the morphed surface. The
// offsets are the weighted sums of those from HardwareModel::writeMorph.
float4 sinewMorphTangent(float4 tangent, float3 tangentOffset, float3 normal, float3 normalOffset) {
    float3 t = tangent.xyz + tangentOffset;
    float3 n = normal + normalOffset;
    float3 halfway = n + normal * sqrt(dot(n, n) / max(dot(normal, normal), 1e-30));
    return float4(t - halfway * ((dot(n, t) - dot(normal, tangent.xyz)) / max(dot(n, halfway), 1e-6)), tangent.w);
}
