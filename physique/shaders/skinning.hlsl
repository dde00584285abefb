// Skinning for sinew::HardwareModel. In your vertex shader:
//
//     SinewSkin skin = sinewBlend(weights, slots);
//     float3 modelPosition = sinewPosition(skin, position);
//     float3 modelNormal = normalize(sinewNormal(skin, normal));
//
// Define any of these first:
//     SINEW_MAX_BONES         entries in the constant buffer SinewPalette; 32 by default
//     SINEW_PALETTE(index)    gives the palette's float4 at an int index, in place of that buffer
//     SINEW_DUAL_QUATERNIONS  the palette is PaletteFormat::DualQuaternion, not Rows3x4
//     SINEW_STRETCHED         keeps normals perpendicular under non-uniform scale

#ifndef SINEW_PALETTE
#ifndef SINEW_MAX_BONES
#define SINEW_MAX_BONES 32
#endif
#ifdef SINEW_DUAL_QUATERNIONS
cbuffer SinewPalette { float4 sinewPalette[2 * SINEW_MAX_BONES]; };
#else
cbuffer SinewPalette { float4 sinewPalette[3 * SINEW_MAX_BONES]; };
#endif
#define SINEW_PALETTE(index) sinewPalette[index]
#endif

// The rows of one vertex's transform.
struct SinewSkin {
    float4 x;
    float4 y;
    float4 z;
};

#ifdef SINEW_DUAL_QUATERNIONS

// Until sinewFinish, x is the real part, y the dual part, z.x the scale and z.y the weight.
void sinewAdd(inout SinewSkin sum, float weight, float slot) {
    int first = 2 * int(slot);
    float4 real = SINEW_PALETTE(first);
    float scale = length(real);
    // q and -q are one rotation; the one nearer the sum takes the short way round.
    float share = (dot(sum.x, real) < 0.0 ? -weight : weight) / scale;
    sum.x += share * real;
    sum.y += share * SINEW_PALETTE(first + 1);
    sum.z.xy += weight * float2(scale, 1.0);
}

SinewSkin sinewFinish(SinewSkin sum) {
    float shrink = rsqrt(max(dot(sum.x, sum.x), 1e-30));
    float4 q = shrink * sum.x;
    float4 d = shrink * sum.y;
    float3 move = 2.0 * sum.z.y * (q.w * d.xyz - d.w * q.xyz + cross(q.xyz, d.xyz));
    float s = 2.0 * sum.z.x;
    float diagonal = q.w * q.w - 0.5;
    SinewSkin skin;
    skin.x = float4(s * (q.x * q.xyz + float3(diagonal, -q.w * q.z, q.w * q.y)), move.x);
    skin.y = float4(s * (q.y * q.xyz + float3(q.w * q.z, diagonal, -q.w * q.x)), move.y);
    skin.z = float4(s * (q.z * q.xyz + float3(-q.w * q.y, q.w * q.x, diagonal)), move.z);
    return skin;
}

#else

void sinewAdd(inout SinewSkin sum, float weight, float slot) {
    int first = 3 * int(slot);
    sum.x += weight * SINEW_PALETTE(first);
    sum.y += weight * SINEW_PALETTE(first + 1);
    sum.z += weight * SINEW_PALETTE(first + 2);
}

SinewSkin sinewFinish(SinewSkin sum) {
    return sum;
}

#endif

void sinewAddFour(inout SinewSkin sum, float4 weights, float4 slots) {
    sinewAdd(sum, weights.x, slots.x);
    sinewAdd(sum, weights.y, slots.y);
    sinewAdd(sum, weights.z, slots.z);
    sinewAdd(sum, weights.w, slots.w);
}

SinewSkin sinewBlend(float4 weights, float4 slots) {
    SinewSkin sum = (SinewSkin)0;
    sinewAddFour(sum, weights, slots);
    return sinewFinish(sum);
}

// For eight influences.
SinewSkin sinewBlend(float4 weights, float4 slots, float4 moreWeights, float4 moreSlots) {
    SinewSkin sum = (SinewSkin)0;
    sinewAddFour(sum, weights, slots);
    sinewAddFour(sum, moreWeights, moreSlots);
    return sinewFinish(sum);
}

float3 sinewDirection(SinewSkin skin, float3 direction) {
    return float3(dot(skin.x.xyz, direction), dot(skin.y.xyz, direction), dot(skin.z.xyz, direction));
}

float3 sinewPosition(SinewSkin skin, float3 position) {
    return sinewDirection(skin, position) + float3(skin.x.w, skin.y.w, skin.z.w);
}

// -1 where the transform mirrors, otherwise 1.
float sinewHandedness(SinewSkin skin) {
    return dot(skin.x.xyz, cross(skin.y.xyz, skin.z.xyz)) < 0.0 ? -1.0 : 1.0;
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
