// GLSL ES 1.00 and 3.00. programs.cpp defines a macro for each field of a Variant.

#if __VERSION__ >= 300
#define attribute in
#define varying out
precision highp sampler2D;
#endif

#define LIGHTS (DIRECTIONAL_LIGHTS + POINT_LIGHTS)

// Variants that draw the same surface must agree on its depth.
invariant gl_Position;

attribute vec3 position;
uniform mat4 projectionRows;

// Three rows from the model to the eye, then three for normals. The first two of those end in the instance's first
// bone and first morph weight.
#if INSTANCED
attribute vec4 instance0;
attribute vec4 instance1;
attribute vec4 instance2;
attribute vec4 instance3;
attribute vec4 instance4;
attribute vec4 instance5;
#else
uniform vec4 instance[6];
#define instance0 instance[0]
#define instance1 instance[1]
#define instance2 instance[2]
#define instance3 instance[3]
#define instance4 instance[4]
#define instance5 instance[5]
#endif

#if INFLUENCES > 0
attribute vec4 weights;
attribute vec4 slots;
#if INFLUENCES > 4
attribute vec4 moreWeights;
attribute vec4 moreSlots;
#endif
#if __VERSION__ >= 300
uniform sampler2D palettes;
#else
uniform vec4 palette[3 * UNIFORM_BONES];
#endif

void addBone(inout vec4 x, inout vec4 y, inout vec4 z, float weight, float slot) {
#if __VERSION__ >= 300
    int bone = int(instance3.w + slot);
    ivec2 at = ivec2(3 * (bone & (BONES_PER_ROW - 1)), uint(bone) / uint(BONES_PER_ROW));
    x += weight * texelFetch(palettes, at, 0);
    y += weight * texelFetch(palettes, at + ivec2(1, 0), 0);
    z += weight * texelFetch(palettes, at + ivec2(2, 0), 0);
#else
    int first = 3 * int(slot);
    x += weight * palette[first];
    y += weight * palette[first + 1];
    z += weight * palette[first + 2];
#endif
}
#endif

#if MORPHS
uniform sampler2D morphWeights;
uniform sampler2D morphPositions;
uniform sampler2D morphNormals;
uniform ivec2 morphCounts; // of the active morphs, and of vertices
uniform ivec4 activeMorphs[MAX_MORPHS / 4];

vec3 item(sampler2D table, int index) {
    return texelFetch(table, ivec2(index & (ITEMS_PER_ROW - 1), uint(index) / uint(ITEMS_PER_ROW)), 0).xyz;
}
#endif

// Ambient plus emissive light, and the opacity; diffuse; specular, and the shininess.
uniform vec4 material[3];
#if COLORS
attribute vec4 color;
#endif

#if LIGHTS > 0
attribute vec3 normal;
// In the eye's space, directional lights first. Each has its colour; the direction to it, or its position and
// 1 / radius; and for a directional one, the halfway vector.
uniform vec4 lights[3 * LIGHTS];

vec3 unit(vec3 v) {
    return v * inversesqrt(max(dot(v, v), 1e-36));
}

struct LightSums {
    vec3 front;
    vec3 back;
    vec3 frontSpecular;
    vec3 backSpecular;
};

void accumulateLight(inout LightSums sum, vec3 n, vec3 lightColor, vec3 toLight, vec3 halfway) {
    float nDotL = dot(n, toLight);
    sum.front += lightColor * max(nDotL, 0.0);
    sum.back += lightColor * max(-nDotL, 0.0);
#if SPECULAR
    float side = sign(nDotL);
    vec3 highlight = lightColor * pow(max(side * dot(n, halfway), 1e-9), material[2].w);
    sum.frontSpecular += highlight * max(side, 0.0);
    sum.backSpecular += highlight * max(-side, 0.0);
#endif
}
#endif

#if UVS
attribute vec2 uv;
#else
const vec2 uv = vec2(0.0);
#endif
#if SECOND_UVS
attribute vec2 secondUv;
#else
const vec2 secondUv = vec2(0.0);
#endif

VARYINGS

#if FIRST_UV_SAMPLED
uniform vec3 textureMatrix[2];
#endif

void main() {
    vec4 p = vec4(position, 1.0);
#if LIGHTS > 0
    vec3 n = normal;
#endif

#if MORPHS
    for (int index = 0; index < morphCounts.x; ++index) {
        int morph = activeMorphs[index >> 2][index & 3];
        float weight = item(morphWeights, int(instance4.w) + morph).x;
        int offset = morph * morphCounts.y + gl_VertexID;
        p.xyz += weight * item(morphPositions, offset);
#if MORPH_NORMALS
        n += weight * item(morphNormals, offset);
#endif
    }
#endif

#if INFLUENCES > 0
    vec4 x = vec4(0.0);
    vec4 y = vec4(0.0);
    vec4 z = vec4(0.0);
    addBone(x, y, z, weights.x, slots.x);
#if INFLUENCES > 1
    addBone(x, y, z, weights.y, slots.y);
#endif
#if INFLUENCES > 2
    addBone(x, y, z, weights.z, slots.z);
#endif
#if INFLUENCES > 3
    addBone(x, y, z, weights.w, slots.w);
#endif
#if INFLUENCES > 4
    addBone(x, y, z, moreWeights.x, moreSlots.x);
    addBone(x, y, z, moreWeights.y, moreSlots.y);
#endif
#if INFLUENCES > 6
    addBone(x, y, z, moreWeights.z, moreSlots.z);
    addBone(x, y, z, moreWeights.w, moreSlots.w);
#endif
    p.xyz = vec3(dot(x, p), dot(y, p), dot(z, p));
#if NON_UNIFORM_SCALE
    vec3 across = cross(y.xyz, z.xyz);
    n = vec3(dot(across, n), dot(cross(z.xyz, x.xyz), n), dot(cross(x.xyz, y.xyz), n));
    n = dot(x.xyz, across) < 0.0 ? -n : n;
#elif LIGHTS > 0
    n = vec3(dot(x.xyz, n), dot(y.xyz, n), dot(z.xyz, n));
#endif
#endif

    vec3 eye = vec3(dot(instance0, p), dot(instance1, p), dot(instance2, p));
    vec4 clip = vec4(eye, 1.0) * projectionRows;
    gl_Position = clip;
#if POINTS
    gl_PointSize = 1.0;
#endif

#if COLORS
    vec4 tint = color;
#else
    vec4 tint = vec4(1.0);
#endif
#if LIGHTS > 0
    n = unit(vec3(dot(instance3.xyz, n), dot(instance4.xyz, n), dot(instance5.xyz, n)));
    LightSums sum = LightSums(vec3(0.0), vec3(0.0), vec3(0.0), vec3(0.0));
    for (int index = 0; index < DIRECTIONAL_LIGHTS; ++index) {
        accumulateLight(sum, n, lights[3 * index].rgb, lights[3 * index + 1].xyz, lights[3 * index + 2].xyz);
    }
    for (int index = DIRECTIONAL_LIGHTS; index < LIGHTS; ++index) {
        vec4 pointLight = lights[3 * index + 1];
        vec3 offset = pointLight.xyz - eye;
        vec3 toLight = unit(offset);
        float falloff = max(1.0 - dot(offset, toLight) * pointLight.w, 0.0);
        accumulateLight(sum, n, lights[3 * index].rgb * falloff, toLight, unit(toLight + vec3(0.0, 0.0, 1.0)));
    }
    frontLight = tint * vec4(min(material[0].rgb + material[1].rgb * sum.front, 1.0), material[0].a);
#if SPECULAR
    frontSpecular = min(material[2].rgb * sum.frontSpecular, 1.0);
#endif
#if TWO_SIDED
    backLight = tint.rgb * min(material[0].rgb + material[1].rgb * sum.back, 1.0);
#if SPECULAR
    backSpecular = min(material[2].rgb * sum.backSpecular, 1.0);
#endif
#endif
#elif COLORS
    frontLight = tint * material[0];
#endif

    // The rasteriser divides what it interpolates by w. Multiplying by w first undoes that.
#if AFFINE
    float uvScale = clip.w;
    clipW = clip.w;
#else
    float uvScale = 1.0;
#endif
#if FIRST_UV_SAMPLED
    textureUv = uvScale * vec2(dot(textureMatrix[0], vec3(uv, 1.0)), dot(textureMatrix[1], vec3(uv, 1.0)));
#endif
#if SECOND_UV_SAMPLED
    lightmapUv = uvScale * secondUv;
#endif
#if FOG
    eyeDistance = -eye.z;
#endif
}
