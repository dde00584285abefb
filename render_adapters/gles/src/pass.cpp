#include "pass.hpp"

#include <core/math/cofactors.hpp>
#include <core/math/srgb.hpp>

#include <bit>
#include <cmath>
#include <cstring>

namespace sinew::gles {
namespace {

Row rowOf(const Vector3& vector, float last = 0.0F) {
    return {vector.x(), vector.y(), vector.z(), last};
}

bool drawsBackFaces(const ShadeState& shade, const DrawCall& call) {
    return shade.twoSided && call.primitive == Primitive::Triangles;
}

} // namespace

void PassObjects::destroy(const Driver& gl) const {
    programs.destroy(gl);
    if (gl.es3) {
        palettes.destroy(gl);
        morphWeights.destroy(gl);
        gl.glDeleteBuffers(1, &instanceBuffer);
        gl.glDeleteSamplers(static_cast<GLsizei>(samplers.size()), samplers.data());
    }
}

Pass::Pass(const Driver& driver, PassObjects& objects, Allocator& allocator, const GlesTarget& target,
           const DrawPools& pools)
    : gl_(driver), objects_(objects), allocator_(allocator), target_(target), pools_(pools), hostPipeline_(driver),
      hostFramebuffer_(driver, target.framebuffer), hostVertexArrays_(driver),
      hostTextures_(driver, driver.es3 ? TextureUnitCount : PalettesUnit) {
    gl_.glEnable(GL_SCISSOR_TEST);
    gl_.glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
    gl_.glStencilMaskSeparate(GL_FRONT_AND_BACK, 0xFF);
    gl_.glBlendEquationSeparate(GL_FUNC_ADD, GL_FUNC_ADD);
    gl_.glDepthFunc(GL_LEQUAL);
    gl_.glDepthRangef(0.0F, 1.0F);
    gl_.glCullFace(GL_BACK);
    gl_.glFrontFace(GL_CCW);
    gl_.glLineWidth(1.0F);
    if (!gl_.es3) {
        return;
    }
    if (objects_.instanceBuffer == 0) {
        // Every vertex array points here, so it is never empty.
        const InstanceRows none{};
        gl_.glGenBuffers(1, &objects_.instanceBuffer);
        gl_.glBindBuffer(GL_ARRAY_BUFFER, objects_.instanceBuffer);
        gl_.glBufferData(GL_ARRAY_BUFFER, sizeof none, &none, GL_STREAM_DRAW);
    }
    const HostPixelStore hostPixels{gl_, HostPixelStore::Direction::Upload};
    gl_.glActiveTexture(GL_TEXTURE0 + PalettesUnit);
    objects_.palettes.upload(gl_, DataTexture::Item::Bone, pools.palettes.data(), pools.palettes.size());
    gl_.glActiveTexture(GL_TEXTURE0 + MorphWeightsUnit);
    objects_.morphWeights.upload(gl_, DataTexture::Item::Scalar, pools.morphWeights.data(), pools.morphWeights.size());
}

void Pass::setView(const ViewState& view) {
    view_ = view;
    viewStamp_ = ++objects_.lastStamp;
    shadeStamp_ = ++objects_.lastStamp; // the shading's uniforms hold the ambient light and the fog
    setViewport(view.viewport);
    setLights();
}

// A driver silently shrinks a viewport that is too large, so it gets only the part on the target, and a projection
// that is zoomed to match.
void Pass::setViewport(const Viewport& viewport) {
    const auto crop = [&](Eigen::Index axis, std::int64_t start, std::int64_t size, std::int64_t limit) {
        const std::int64_t from = std::clamp<std::int64_t>(start, 0, limit);
        const std::int64_t length = std::clamp(start + size, from, limit) - from;
        if (length > 0 && length != size) {
            const float zoom = static_cast<float>(size) / static_cast<float>(length);
            const float shift = static_cast<float>(2 * (start - from) + size - length) / static_cast<float>(length);
            for (Eigen::Index column = 0; column < 4; ++column) {
                float& entry = view_.projection(axis, column);
                entry = zoom * entry + shift * view_.projection(3, column);
            }
        }
        return std::pair{static_cast<GLint>(from), static_cast<GLsizei>(length)};
    };
    const auto [left, width] = crop(0, viewport.x, viewport.width, target_.width);
    const auto [bottom, height] =
        crop(1, std::int64_t{target_.height} - viewport.y - viewport.height, viewport.height, target_.height);
    visible_ = width > 0 && height > 0;
    gl_.glViewport(left, bottom, width, height);
    gl_.glScissor(left, bottom, width, height);
}

void Pass::setLights() {
    directionalLights_ = 0;
    pointLights_ = 0;
    Row* next = lights_.data();
    for (const LightKind kind : {LightKind::Directional, LightKind::Point}) {
        for (const Light& light : std::span{view_.lights}.first(std::min(view_.lightCount, maxActiveLights))) {
            if (light.kind != kind) {
                continue;
            }
            next[0] = rowOf(light.color);
            if (kind == LightKind::Directional) {
                const Vector3 toLight = transformVector(view_.view, -light.direction).stableNormalized();
                next[1] = rowOf(toLight);
                next[2] = rowOf((toLight + Vector3::UnitZ()).normalized());
                ++directionalLights_;
            } else {
                next[1] =
                    rowOf(transformPoint(view_.view, light.position), light.radius > 0.0F ? 1.0F / light.radius : 0.0F);
                ++pointLights_;
            }
            next += 3;
        }
    }
}

void Pass::setShade(const ShadeState& shade, Texture* texture, Texture* lightmap, Texture* emissiveMap) {
    shade_ = shade;
    shadeStamp_ = ++objects_.lastStamp;
    textured_ = texture != nullptr;
    lightmapped_ = lightmap != nullptr;
    emissiveMapped_ = emissiveMap != nullptr && shade.emissiveAfterTexture;
    // On ES 2.0 an image is sampled in one way at a time. If it serves twice, the texture's way is set last.
    if (emissiveMapped_) {
        bindTexture(EmissiveUnit, *emissiveMap, shade.emissiveMap);
    }
    if (lightmapped_) {
        bindTexture(LightmapUnit, *lightmap, shade.lightmap);
    }
    if (textured_) {
        bindTexture(ImageUnit, *texture, shade.texture);
    }

    gl_.enable(GL_CULL_FACE, !shade.twoSided);
    gl_.enable(GL_DEPTH_TEST, shade.depth);
    gl_.enable(GL_BLEND, shade.blend == Blend::Alpha || shade.blend == Blend::Add);
    if (shade.blend == Blend::Alpha) {
        gl_.glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    } else if (shade.blend == Blend::Add) {
        gl_.glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE, GL_ZERO, GL_ONE);
    }
    setDepthMask();

    gl_.enable(GL_STENCIL_TEST, shade.stencil != StencilMode::Off);
    if (shade.stencil != StencilMode::Off) {
        const bool writes = shade.stencil == StencilMode::Write;
        const GLenum test = writes ? GL_ALWAYS : shade.stencil == StencilMode::Equal ? GL_EQUAL : GL_NOTEQUAL;
        gl_.glStencilFuncSeparate(GL_FRONT_AND_BACK, test, shade.stencilValue, 0xFF);
        gl_.glStencilOpSeparate(GL_FRONT_AND_BACK, GL_KEEP, GL_KEEP, writes ? GL_REPLACE : GL_KEEP);
    }
}

void Pass::bindTexture(TextureUnit unit, Texture& texture, const Sampler& sampler) {
    const SamplingMode mode = samplingMode(sampler, shade_.fast, texture.mipmaps);
    gl_.glActiveTexture(GL_TEXTURE0 + unit);
    gl_.glBindTexture(GL_TEXTURE_2D, texture.name);
    if (gl_.es3) {
        GLuint& object = objects_.samplers[mode];
        if (object == 0) {
            gl_.glGenSamplers(1, &object);
            applySampling(gl_, object, mode);
        }
        gl_.glBindSampler(unit, object);
    } else if (std::exchange(texture.sampling, mode) != mode) {
        applySampling(gl_, 0, mode);
    }
}

void Pass::setDepthMask() {
    gl_.glDepthMask(shade_.blend == Blend::Copy || shade_.blend == Blend::Or);
}

void Pass::clear(const ClearOptions& options) {
    if (!visible_) {
        return;
    }
    const Vector4& color = options.colorValue;
    gl_.glClearColor(color[0], color[1], color[2], color[3]);
    gl_.glClearDepthf(options.depthValue);
    gl_.glClearStencil(options.stencilValue);
    gl_.glDepthMask(GL_TRUE);
    gl_.glClear((options.color ? GL_COLOR_BUFFER_BIT : 0) | (options.depth ? GL_DEPTH_BUFFER_BIT : 0) |
                (options.stencil ? GL_STENCIL_BUFFER_BIT : 0));
    setDepthMask();
}

Result<void> Pass::check(const DrawCall& call, const GeometryLayout& layout) const {
    if (shade_.blend == Blend::Or && !gl_.capabilities.blendOr) {
        return detail::makeError(ErrorCode::Unsupported,
                                 "Blend::Or needs GL_EXT_shader_framebuffer_fetch, which this driver lacks");
    }
    return detail::checkDraw(call, pools_, layout.indexCount, layout.boneCount, layout.morphCount);
}

// A face has dozens of morphs and shows a few, so the shader loops only over those that some instance uses.
void Pass::findActiveMorphs(const DrawCall& call, std::size_t morphCount) {
    activeMorphCount_ = 0;
    for (std::size_t morph = 0; morph < morphCount; ++morph) {
        if (std::any_of(call.instances.begin(), call.instances.end(), [&](const DrawInstance& instance) {
                return pools_.morphWeights[instance.firstMorphWeight + morph] != 0.0F;
            })) {
            activeMorphs_[activeMorphCount_++] = static_cast<GLint>(morph);
        }
    }
}

Variant Pass::variantFor(const DrawCall& call, const GeometryLayout& layout) const {
    const bool hasLights = shade_.lighting && layout.has(Normal) && directionalLights_ + pointLights_ > 0;
    const bool skinned = layout.influences > 0;
    const bool morphs = activeMorphCount_ > 0;
    const bool emissiveOnFirst = emissiveMapped_ && !shade_.emissiveMapOnSecondUvs;
    const bool emissiveOnSecond = emissiveMapped_ && shade_.emissiveMapOnSecondUvs;
    // Drivers copy a program's whole array for each draw, so a small palette gets a small one.
    const std::size_t bones = std::min(std::bit_ceil(std::max<std::size_t>(layout.boneCount, 32)), //
                                       gl_.capabilities.maxBones);
    return {
        .uniformBones = static_cast<std::uint16_t>(skinned ? bones : 0),
        .influences = static_cast<std::uint8_t>(layout.influences),
        .directionalLights = hasLights ? directionalLights_ : std::uint8_t{0},
        .pointLights = hasLights ? pointLights_ : std::uint8_t{0},
        .fog = static_cast<std::uint8_t>(shade_.fog ? static_cast<int>(view_.fog.mode) + 1 : 0),
        .instanced = gl_.es3 && call.instances.size() > 1,
        .morphs = morphs,
        .morphNormals = morphs && hasLights && layout.morphNormals != layout.bytes,
        .nonUniformScale = call.stretched && skinned && hasLights,
        .highlight = hasLights && !shade_.fast && shade_.specular.maxCoeff() > 0.0F,
        .twoSided = hasLights && drawsBackFaces(shade_, call),
        .colors = layout.has(Color),
        .texture = textured_,
        .lightmap = lightmapped_,
        .emission = shade_.emissiveAfterTexture,
        .emissiveMapOnFirst = emissiveOnFirst,
        .emissiveMapOnSecond = emissiveOnSecond,
        .uvs = (textured_ || emissiveOnFirst) && layout.has(Uv),
        .secondUvs = (lightmapped_ || emissiveOnSecond) && layout.has(SecondUv),
        .affine = !shade_.perspectiveCorrect && (textured_ || lightmapped_ || emissiveMapped_),
        .alphaTest = shade_.alphaCutoff > 0.0F,
        .opaque = shade_.blend == Blend::Copy,
        .bitwiseOr = shade_.blend == Blend::Or,
        .points = call.primitive == Primitive::Points,
    };
}

void Pass::sendShade(bool lit) {
    const Vector3 emissive = shade_.emissiveAfterTexture ? Vector3::Zero() : shade_.emissive;
    const Vector3 ambient = (emissive + shade_.ambient.cwiseProduct(view_.ambient)).cwiseMin(1.0F);
    const Row base = rowOf(lit ? ambient : shade_.diffuse, shade_.opacity);
    const std::array material{base, rowOf(shade_.diffuse), rowOf(shade_.specular, shade_.shininess)};
    gl_.glUniform4fv(program_->material, 3, material[0].data());
    gl_.glUniform3fv(program_->textureMatrix, 2, shade_.textureMatrix.data());

    const Fog& fog = view_.fog;
    const float depth = fog.end - fog.start;
    const float fogFactor = fog.mode != FogMode::Linear ? fog.density : depth != 0.0F ? 1.0F / depth : 1e20F;
    // Interpolation can take an alpha that equals the cutoff to just below it.
    const float cutoff = std::max(shade_.alphaCutoff - 1.0F / 8192.0F, 0.5F * shade_.alphaCutoff);
    std::array constants{base, rowOf(shade_.blend == Blend::Add ? Vector3::Zero() : fog.color, cutoff),
                         Row{fogFactor, fog.end}, Row{},
                         shade_.emissiveAfterTexture ? rowOf(detail::srgbToLinear(shade_.emissive)) : Row{}};
    if (shade_.blend == Blend::Or) {
        for (GLenum channel = 0; channel < 4; ++channel) {
            constants[3][channel] =
                static_cast<float>((1 << std::clamp(gl_.integer(GL_RED_BITS + channel), 1, 10)) - 1);
        }
    }
    gl_.glUniform4fv(program_->constants, static_cast<GLsizei>(constants.size()), constants[0].data());
}

Result<void> Pass::prepareProgram(const Variant& variant, bool lit) {
    if (program_ == nullptr || program_->variant != variant) {
        program_ = nullptr;
        const auto used = objects_.programs.use(gl_, variant, allocator_);
        SINEW_TRY(used);
        program_ = *used;
    }
    if (std::exchange(program_->viewStamp, viewStamp_) != viewStamp_) {
        gl_.glUniformMatrix4fv(program_->projectionRows, 1, GL_FALSE, view_.projection.data());
        gl_.glUniform4fv(program_->lights, 3 * (variant.directionalLights + variant.pointLights), lights_[0].data());
    }
    // With no lights, lit and unlit geometry share a program but not its colour.
    const std::uint64_t stamp = 2 * shadeStamp_ + (lit ? 1 : 0);
    if (std::exchange(program_->shadeStamp, stamp) != stamp) {
        sendShade(lit);
    }
    return {};
}

void Pass::bindMorphs(const Geometry& geometry) {
    gl_.glActiveTexture(GL_TEXTURE0 + MorphPositionsUnit);
    gl_.glBindTexture(GL_TEXTURE_2D, geometry.objects.morphPositions.name);
    gl_.glActiveTexture(GL_TEXTURE0 + MorphNormalsUnit);
    gl_.glBindTexture(GL_TEXTURE_2D, geometry.objects.morphNormals.name);
    gl_.glUniform2i(program_->morphCounts, static_cast<GLint>(activeMorphCount_),
                    static_cast<GLint>(geometry.layout.vertexCount));
    gl_.glUniform4iv(program_->activeMorphs, static_cast<GLsizei>((activeMorphCount_ + 3) / 4), activeMorphs_.data());
}

InstanceRows Pass::rowsOf(const DrawInstance& instance, bool withNormals) const {
    const Matrix3x4 toEye = compose(view_.view, instance.world);
    InstanceRows rows{};
    std::memcpy(rows.data(), toEye.data(), sizeof toEye);
    if (withNormals) {
        const detail::Linear axes = toEye.leftCols<3>().cast<double>();
        // Scaled first, so that the result fits floats.
        const detail::Linear forNormals = detail::inverseTransposeUpToScale(axes / axes.cwiseAbs().maxCoeff());
        for (int row = 0; row < 3; ++row) {
            rows[3 + row] = rowOf(forNormals.row(row).transpose().cast<float>());
        }
    }
    rows[3][3] = static_cast<float>(instance.firstBone);
    rows[4][3] = static_cast<float>(instance.firstMorphWeight);
    return rows;
}

Result<std::size_t> Pass::draw(const DrawCall& call, Geometry& geometry) {
    const GeometryLayout& layout = geometry.layout;
    SINEW_TRY(check(call, layout));
    if (!visible_ || call.indexCount == 0 || call.instances.empty()) {
        return std::size_t{0};
    }
    findActiveMorphs(call, layout.morphCount);
    const Variant variant = variantFor(call, layout);
    SINEW_TRY(prepareProgram(variant, shade_.lighting && layout.has(Normal)));
    if (variant.morphs) {
        bindMorphs(geometry);
    }
    if (std::exchange(geometry_, &geometry) != &geometry) {
        geometry.bind(gl_, objects_.instanceBuffer);
    }
    if (std::exchange(mirrored_, call.mirrored) != call.mirrored) {
        gl_.glFrontFace(call.mirrored ? GL_CW : GL_CCW);
    }

    const GLenum mode = call.primitive == Primitive::Triangles ? GL_TRIANGLES : variant.points ? GL_POINTS : GL_LINES;
    const auto indexCount = static_cast<GLsizei>(call.indexCount);
    const auto* firstIndex = reinterpret_cast<const void*>(call.firstIndex * layout.indexSize());
    const bool withNormals = variant.directionalLights + variant.pointLights > 0;
    if (variant.instanced) {
        const std::size_t count = call.instances.size();
        SINEW_TRY(grow(objects_.instances, allocator_, count, "a draw's instances"));
        std::transform(call.instances.begin(), call.instances.end(), objects_.instances.begin(),
                       [&](const DrawInstance& instance) { return rowsOf(instance, withNormals); });
        gl_.glBindBuffer(GL_ARRAY_BUFFER, objects_.instanceBuffer);
        gl_.glBufferData(GL_ARRAY_BUFFER, static_cast<GLsizeiptr>(count * sizeof(InstanceRows)),
                         objects_.instances.data(), GL_STREAM_DRAW);
        gl_.glDrawElementsInstanced(mode, indexCount, layout.indexType, firstIndex, static_cast<GLsizei>(count));
        return std::size_t{1};
    }
    for (const DrawInstance& instance : call.instances) {
        gl_.glUniform4fv(program_->instance, instanceRowCount, rowsOf(instance, withNormals)[0].data());
        if (variant.uniformBones > 0) {
            gl_.glUniform4fv(program_->palette, static_cast<GLsizei>(3 * layout.boneCount),
                             pools_.palettes[instance.firstBone].data());
        }
        gl_.glDrawElements(mode, indexCount, layout.indexType, firstIndex);
    }
    return call.instances.size();
}

} // namespace sinew::gles
