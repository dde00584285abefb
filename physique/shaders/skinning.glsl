// Skinning for sinew::HardwareModel. In your vertex shader:
//
//     SinewSkin skin = sinewBlend(weights, slots);
//     vec3 modelPosition = sinewPosition(skin, position);
//     vec3 modelNormal = normalize(sinewNormal(skin, normal));
//
// Define any of these first:
//     SINEW_MAX_BONES         entries in the uniform sinewPalette; 32 by default
//     SINEW_PALETTE(index)    gives the palette's vec4 at an int index, in place of that uniform
//     SINEW_DUAL_QUATERNIONS  the palette is PaletteFormat::DualQuaternion, not Rows3x4
//     SINEW_STRETCHED         keeps normals perpendicular under non-uniform scale

#ifndef SINEW_PALETTE
#ifndef SINEW_MAX_BONES
#define SINEW_MAX_BONES 32
#endif
#ifdef SINEW_DUAL_QUATERNIONS
uniform vec4 sinewPalette[2 * SINEW_MAX_BONES];
#else
uniform vec4 sinewPalette[3 * SINEW_MAX_BONES];
#endif
#define SINEW_PALETTE(index) sinewPalette[index]
#endif

// The rows of one vertex's transform.
struct SinewSkin {
    vec4 x;
    vec4 y;
    vec4 z;
};

#ifdef SINEW_DUAL_QUATERNIONS

// Until sinewFinish, x is the real part, y the dual part, z.x the scale and z.y the weight.
void sinewAdd(inout SinewSkin sum, float weight, float slot) {
    int first = 2 * int(slot);
    vec4 real = SINEW_PALETTE(first);
    float scale = length(real);
    // q and -q are one rotation; the one nearer the sum takes the short way round.
    float share = (dot(sum.x, real) < 0.0 ? -weight : weight) / scale;
    sum.x += share * real;
    sum.y += share * SINEW_PALETTE(first + 1);
    sum.z.xy += weight * vec2(scale, 1.0);
}

SinewSkin sinewFinish(SinewSkin sum) {
    float shrink = inversesqrt(max(dot(sum.x, sum.x), 1e-30));
    vec4 q = shrink * sum.x;
    vec4 d = shrink * sum.y;
    vec3 move = 2.0 * sum.z.y * (q.w * d.xyz - d.w * q.xyz + cross(q.xyz, d.xyz));
    float s = 2.0 * sum.z.x;
    float diagonal = q.w * q.w - 0.5;
    return SinewSkin(vec4(s * (q.x * q.xyz + vec3(diagonal, -q.w * q.z, q.w * q.y)), move.x),
                     vec4(s * (q.y * q.xyz + vec3(q.w * q.z, diagonal, -q.w * q.x)), move.y),
                     vec4(s * (q.z * q.xyz + vec3(-q.w * q.y, q.w * q.x, diagonal)), move.z));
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

void sinewAddFour(inout SinewSkin sum, vec4 weights, vec4 slots) {
    sinewAdd(sum, weights.x, slots.x);
    sinewAdd(sum, weights.y, slots.y);
    sinewAdd(sum, weights.z, slots.z);
    sinewAdd(sum, weights.w, slots.w);
}

SinewSkin sinewBlend(vec4 weights, vec4 slots) {
    SinewSkin sum = SinewSkin(vec4(0.0), vec4(0.0), vec4(0.0));
    sinewAddFour(sum, weights, slots);
    return sinewFinish(sum);
}

// For eight influences.
SinewSkin sinewBlend(vec4 weights, vec4 slots, vec4 moreWeights, vec4 moreSlots) {
    SinewSkin sum = SinewSkin(vec4(0.0), vec4(0.0), vec4(0.0));
    sinewAddFour(sum, weights, slots);
    sinewAddFour(sum, moreWeights, moreSlots);
    return sinewFinish(sum);
}

vec3 sinewDirection(SinewSkin skin, vec3 direction) {
    return vec3(dot(skin.x.xyz, direction), dot(skin.y.xyz, direction), dot(skin.z.xyz, direction));
}

vec3 sinewPosition(SinewSkin skin, vec3 position) {
    return sinewDirection(skin, position) + vec3(skin.x.w, skin.y.w, skin.z.w);
}

// -1 where the transform mirrors, otherwise 1.
float sinewHandedness(SinewSkin skin) {
    return dot(skin.x.xyz, cross(skin.y.xyz, skin.z.xyz)) < 0.0 ? -1.0 : 1.0;
}

// Not of unit length.
vec3 sinewNormal(SinewSkin skin, vec3 normal) {
#ifdef SINEW_STRETCHED
    return sinewHandedness(skin) * vec3(dot(cross(skin.y.xyz, skin.z.xyz), normal),
                                        dot(cross(skin.z.xyz, skin.x.xyz), normal),
                                        dot(cross(skin.x.xyz, skin.y.xyz), normal));
#else
    return sinewDirection(skin, normal);
#endif
}

// Not of unit length; w is the handedness.
vec4 sinewTangent(SinewSkin skin, vec4 tangent) {
    return vec4(sinewDirection(skin, tangent.xyz), sinewHandedness(skin) * tangent.w);
}
