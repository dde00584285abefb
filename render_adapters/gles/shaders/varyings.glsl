// What the vertex shader hands to the fragment shader. It takes the place of VARYINGS in both.
#if DIRECTIONAL_LIGHTS + POINT_LIGHTS > 0 || COLORS
varying vec4 frontLight;
#endif
#if SHINE
varying vec3 frontShine;
#endif
#if TWO_SIDED
varying vec3 backLight;
#if SHINE
varying vec3 backShine;
#endif
#endif
#if TEXTURE
varying vec2 textureUv;
#endif
#if LIGHTMAP
varying vec2 lightmapUv;
#endif
#if AFFINE
varying float clipW;
#endif
#if FOG
varying float eyeDistance;
#endif
