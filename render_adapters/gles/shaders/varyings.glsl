// What the vertex shader hands to the fragment shader. It takes the place of VARYINGS in both.
#if DIRECTIONAL_LIGHTS + POINT_LIGHTS > 0 || COLORS
varying vec4 frontLight;
#endif
#if SPECULAR
varying vec3 frontSpecular;
#endif
#if TWO_SIDED
varying vec3 backLight;
#if SPECULAR
varying vec3 backSpecular;
#endif
#endif
#define FIRST_UV_SAMPLED (TEXTURE + EMISSIVE_MAP_ON_FIRST > 0)
#define SECOND_UV_SAMPLED (LIGHTMAP + EMISSIVE_MAP_ON_SECOND > 0)
#if FIRST_UV_SAMPLED
varying vec2 textureUv;
#endif
#if SECOND_UV_SAMPLED
varying vec2 lightmapUv;
#endif
#if AFFINE
varying float clipW;
#endif
#if FOG
varying float eyeDistance;
#endif
