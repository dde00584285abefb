#include "programs.hpp"

#include "shader_text.hpp"

namespace sinew::gles {
namespace {

// In the order of Attribute and of TextureUnit.
constexpr std::array attributeNames{"position",  "normal",    "uv",          "secondUv",  "color",
                                    "weights",   "slots",     "moreWeights", "moreSlots", "instance0",
                                    "instance1", "instance2", "instance3",   "instance4", "instance5"};
constexpr std::array samplerNames{"image",        "lightmap",       "emissiveMap", "palettes",
                                  "morphWeights", "morphPositions", "morphNormals"};

std::string preamble(const Driver& gl, const Variant& variant) {
    const std::initializer_list<std::pair<const char*, std::size_t>> macros{
        {"UNIFORM_BONES", variant.uniformBones},
        {"INFLUENCES", variant.influences},
        {"DIRECTIONAL_LIGHTS", variant.directionalLights},
        {"POINT_LIGHTS", variant.pointLights},
        {"FOG", variant.fog},
        {"INSTANCED", variant.instanced},
        {"MORPHS", variant.morphs},
        {"MORPH_NORMALS", variant.morphNormals},
        {"NON_UNIFORM_SCALE", variant.nonUniformScale},
        {"SPECULAR", variant.highlight},
        {"TWO_SIDED", variant.twoSided},
        {"COLORS", variant.colors},
        {"TEXTURE", variant.texture},
        {"LIGHTMAP", variant.lightmap},
        {"EMISSION", variant.emission},
        {"EMISSIVE_MAP_ON_FIRST", variant.emissiveMapOnFirst},
        {"EMISSIVE_MAP_ON_SECOND", variant.emissiveMapOnSecond},
        {"UVS", variant.uvs},
        {"SECOND_UVS", variant.secondUvs},
        {"AFFINE", variant.affine},
        {"ALPHA_TEST", variant.alphaTest},
        {"OPAQUE", variant.opaque},
        {"BITWISE_OR", variant.bitwiseOr},
        {"POINTS", variant.points},
        {"MAX_MORPHS", maxMorphs},
        {"BONES_PER_ROW", bonesPerRow},
        {"ITEMS_PER_ROW", itemsPerRow}};
    std::string text = gl.es3 ? "#version 300 es\n" : "#version 100\n";
    for (const auto& [name, value] : macros) {
        text += detail::concat("#define ", name, " ", value, "\n");
    }
    return text;
}

Result<GLuint> link(const Driver& gl, const Variant& variant) {
    const std::string macros = preamble(gl, variant);
    // Nothing allocates while the program could be left behind.
    const GLuint program = gl.glCreateProgram();
    std::array<GLchar, 3072> infoLog{};
    const auto appendLog = [&](PFNGLGETSHADERINFOLOGPROC getLog, GLuint object) {
        getLog(object, 1024, nullptr, &infoLog[std::string_view{infoLog.data()}.size()]);
    };
    for (const GLenum stage : {GL_VERTEX_SHADER, GL_FRAGMENT_SHADER}) {
        const GLuint shader = gl.glCreateShader(stage);
        const std::array parts{macros.c_str(), stage == GL_VERTEX_SHADER ? vertexShaderText : fragmentShaderText};
        gl.glShaderSource(shader, 2, parts.data(), nullptr);
        gl.glCompileShader(shader);
        appendLog(gl.glGetShaderInfoLog, shader);
        gl.glAttachShader(program, shader);
        gl.glDeleteShader(shader);
    }
    for (GLuint index = 0; index < (gl.es3 ? attributeNames.size() : usedVertexAttributes(gl)); ++index) {
        gl.glBindAttribLocation(program, index, attributeNames[index]);
    }
    gl.glLinkProgram(program);
    GLint linked = GL_FALSE;
    gl.glGetProgramiv(program, GL_LINK_STATUS, &linked);
    if (linked == GL_FALSE) {
        appendLog(gl.glGetProgramInfoLog, program);
        gl.glDeleteProgram(program);
        return detail::makeError(ErrorCode::Unsupported,
                                 "the OpenGL ES driver refused a shader: ", std::string_view{infoLog.data()});
    }
    return program;
}

Program describe(const Driver& gl, const Variant& variant, GLuint name) {
    const auto at = [&](const char* uniform) { return gl.glGetUniformLocation(name, uniform); };
    gl.glUseProgram(name);
    for (GLint unit = 0; unit < static_cast<GLint>(samplerNames.size()); ++unit) {
        gl.glUniform1i(at(samplerNames[unit]), unit);
    }
    return {.variant = variant,
            .name = name,
            .projectionRows = at("projectionRows"),
            .lights = at("lights"),
            .material = at("material"),
            .textureMatrix = at("textureMatrix"),
            .constants = at("constants"),
            .instance = at("instance"),
            .palette = at("palette"),
            .morphCounts = at("morphCounts"),
            .activeMorphs = at("activeMorphs")};
}

} // namespace

Result<Program*> Programs::use(const Driver& gl, const Variant& variant, Allocator& allocator) {
    Program* found = std::partition_point(sorted_.begin(), sorted_.end(),
                                          [&](const Program& program) { return program.variant < variant; });
    if (found != sorted_.end() && found->variant == variant) {
        gl.glUseProgram(found->name);
        return found;
    }
    const auto index = static_cast<std::size_t>(found - sorted_.begin());
    SINEW_TRY(sorted_.reserve(allocator, sorted_.size() + 1, "the list of shaders"));
    const auto name = link(gl, variant);
    SINEW_TRY(name);
    return &(sorted_.insert(index) = describe(gl, variant, *name));
}

void Programs::destroy(const Driver& gl) const {
    for (const Program& program : sorted_) {
        gl.glDeleteProgram(program.name);
    }
}

} // namespace sinew::gles
