// GLSL ES 1.00 and 3.00. programs.cpp defines a macro for each field of a Variant.

#if BITWISE_OR
#extension GL_EXT_shader_framebuffer_fetch : require
#endif

#ifdef GL_FRAGMENT_PRECISION_HIGH
precision highp float;
precision highp sampler2D;
#else
precision mediump float;
#endif

#if __VERSION__ >= 300
#define varying in
#define texture2D texture
#if BITWISE_OR
inout vec4 pixel;
#else
out vec4 pixel;
#endif
#define lastPixel pixel
#else
#define pixel gl_FragColor
#define lastPixel gl_LastFragData[0]
#endif

// The colour of a surface with no lights and no vertex colours; the fog's colour, and the alpha cutoff; the fog's two
// factors; the largest value of each of the target's channels; the emission, as linear light.
uniform vec4 constants[5];

VARYINGS

#if DIRECTIONAL_LIGHTS + POINT_LIGHTS == 0 && !COLORS
#define frontLight constants[0]
#endif
#if TEXTURE
uniform sampler2D image;
#endif
#if LIGHTMAP
uniform sampler2D lightmap;
#endif
#if EMISSIVE_MAP_ON_FIRST || EMISSIVE_MAP_ON_SECOND
uniform sampler2D emissiveMap;
#endif
#if AFFINE
#define UV(coordinates) (coordinates / clipW)
#else
#define UV(coordinates) coordinates
#endif

#if EMISSION
vec3 toLinear(vec3 encoded) {
    return mix(encoded / 12.92, pow((encoded + 0.055) / 1.055, vec3(2.4)), step(0.04045, encoded));
}

vec3 toSrgb(vec3 light) {
    return mix(12.92 * light, 1.055 * pow(light, vec3(1.0 / 2.4)) - 0.055, step(0.0031308, light));
}
#endif

#if BITWISE_OR
// GLSL ES 1.00 has no integer operations, so the bits are peeled off one by one.
vec4 bitwiseOr(vec4 source, vec4 target) {
    vec4 largest = constants[3];
    vec4 a = floor(clamp(source, 0.0, 1.0) * largest + 0.5);
    vec4 b = floor(target * largest + 0.5);
    vec4 sum = vec4(0.0);
    float bit = 512.0;
    for (int index = 0; index < 10; ++index) {
        vec4 inA = step(bit, a);
        vec4 inB = step(bit, b);
        sum += bit * max(inA, inB);
        a -= bit * inA;
        b -= bit * inB;
        bit *= 0.5;
    }
    return sum / largest;
}
#endif

void main() {
    vec4 color = frontLight;
#if TWO_SIDED
    color.rgb = gl_FrontFacing ? color.rgb : backLight;
#endif
#if TEXTURE
    color *= texture2D(image, UV(textureUv));
#endif
#if LIGHTMAP
    color.rgb *= texture2D(lightmap, UV(lightmapUv)).rgb;
#endif
#if ALPHA_TEST
    if (color.a < constants[1].a) {
        discard;
    }
#endif
#if SPECULAR && TWO_SIDED
    color.rgb += gl_FrontFacing ? frontSpecular : backSpecular;
#elif SPECULAR
    color.rgb += frontSpecular;
#endif

#if EMISSION
    vec3 emitted = constants[4].rgb;
#if EMISSIVE_MAP_ON_FIRST
    emitted *= toLinear(texture2D(emissiveMap, UV(textureUv)).rgb);
#elif EMISSIVE_MAP_ON_SECOND
    emitted *= toLinear(texture2D(emissiveMap, UV(lightmapUv)).rgb);
#endif
    color.rgb = toSrgb(min(toLinear(clamp(color.rgb, 0.0, 1.0)) + emitted, 1.0));
#endif

#if FOG
#if FOG == 1
    float kept = (constants[2].y - eyeDistance) * constants[2].x;
#elif FOG == 2
    float kept = exp(-constants[2].x * eyeDistance);
#else
    float opticalDepth = constants[2].x * eyeDistance;
    float kept = exp(-opticalDepth * opticalDepth);
#endif
    color.rgb = mix(constants[1].rgb, min(color.rgb, 1.0), clamp(kept, 0.0, 1.0));
#endif

#if BITWISE_OR
    pixel = bitwiseOr(color, lastPixel);
#elif OPAQUE
    pixel = vec4(color.rgb, 1.0);
#else
    pixel = color;
#endif
}
