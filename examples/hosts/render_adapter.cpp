// An engine's own RenderAdapter. This one writes flat triangles as SVG: sinew_host_adapter MODEL > OUT.svg

#include <sinew/render_adapters/renderer.hpp>
#include <sinew/sinew.hpp>

#include <cstdio>
#include <map>

namespace {

using namespace sinew;

/// It has no textures, and leaves skinning and morphs to the Renderer.
class SvgAdapter final : public RenderAdapter {
public:
    [[nodiscard]] Capabilities capabilities() const override { return {.maxInfluences = 0, .maxMorphs = 0}; }
    [[nodiscard]] TargetSize targetSize() const override { return {side, side}; }

    Result<AdapterTexture> createTexture(const TextureSource& /*source*/) override { return AdapterTexture{1}; }
    void destroyTexture(AdapterTexture /*texture*/) override {}

    Result<AdapterGeometry> createGeometry(const GeometrySource& source, AdapterGeometry reuse) override {
        const AdapterGeometry handle = reuse != AdapterGeometry{} ? reuse : AdapterGeometry{++lastHandle_};
        std::vector<Vector3>& corners = geometries_[handle] = {};
        std::ranges::transform(source.indices, std::back_inserter(corners),
                               [&](std::uint32_t index) { return source.positions[index]; });
        return handle;
    }
    void destroyGeometry(AdapterGeometry geometry) override { geometries_.erase(geometry); }

    Result<void> beginPass(const DrawPools& /*pools*/) override { return {}; }
    void setView(const ViewState& view) override { view_ = view; }
    void setShade(const ShadeState& shade) override { shade_ = shade; }
    void clear(const ClearOptions& /*options*/) override { faces_.clear(); }

    std::size_t draw(const DrawCall& call) override {
        const std::span corners = std::span{geometries_.at(call.geometry)}.subspan(call.firstIndex, call.indexCount);
        for (const DrawInstance& instance : call.instances) {
            for (std::size_t first = 0; call.primitive == Primitive::Triangles && first < corners.size(); first += 3) {
                addFace(corners.subspan(first, 3), compose(view_.view, instance.world));
            }
        }
        return 1;
    }

    Result<void> endPass() override {
        std::ranges::sort(faces_, {}, &Face::depth);
        std::printf("<svg xmlns='http://www.w3.org/2000/svg' viewBox='-1 -1 2 2' width='%d' height='%d'>\n", side,
                    side);
        for (const auto& [depth, at, color] : faces_) {
            std::printf("<path d='M%.3f %.3f %.3f %.3f %.3f %.3f' fill='rgb(%.0f,%.0f,%.0f)'/>\n", at[0].x(),
                        -at[0].y(), at[1].x(), -at[1].y(), at[2].x(), -at[2].y(), color.x(), color.y(), color.z());
        }
        std::puts("</svg>");
        return {};
    }

    Result<void> readPixels(std::span<std::uint8_t> /*rgba*/) override {
        return Error{ErrorCode::Unsupported, "SVG has no pixels"};
    }

private:
    static constexpr std::int32_t side = 600;

    struct Face {
        float depth = 0.0F;
        std::array<Vector2, 3> corners;
        Vector3 color;
    };

    /// Lit from the eye. One that crosses the near plane is dropped, and not clipped.
    void addFace(std::span<const Vector3> corners, const Matrix3x4& toEye) {
        Face face;
        std::array<Vector3, 3> seen;
        for (std::size_t corner = 0; corner < 3; ++corner) {
            seen[corner] = transformPoint(toEye, corners[corner]);
            const Vector4 clip = view_.projection * Vector4{seen[corner].x(), seen[corner].y(), seen[corner].z(), 1.0F};
            if (clip.z() < -clip.w()) {
                return;
            }
            face.corners[corner] = clip.head<2>() / clip.w();
            face.depth += seen[corner].z();
        }
        face.color = 220.0F * shade_.diffuse *
                     (0.3F + 0.7F * std::abs((seen[1] - seen[0]).cross(seen[2] - seen[0]).normalized().z()));
        faces_.push_back(face);
    }

    std::map<AdapterGeometry, std::vector<Vector3>> geometries_;
    std::uint32_t lastHandle_ = 0;
    ViewState view_;
    ShadeState shade_;
    std::vector<Face> faces_;
};

} // namespace

int main(int argc, char** argv) {
    Model model{loadCoreModel(argc > 1 ? argv[1] : "examples/flag/flag.cfg").value()};
    const Bounds box = model.bounds();
    const float size = (box.max - box.min).norm();
    const Vector3 up = Vector3::Unit(model.core().upAxis() == UpAxis::Z ? 2 : 1);
    Camera camera{.position = box.center() + size * (Vector3::UnitX().cross(up) + 0.3F * up),
                  .nearPlane = 0.01F * size,
                  .farPlane = 10.0F * size};
    camera.lookAt(box.center(), up);

    SvgAdapter adapter;
    Renderer renderer{adapter};
    renderer.setCamera(camera).value();
    renderer.draw(model).value();
    renderer.flush().value();
}
