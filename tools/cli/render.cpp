#include "app/console.hpp"
#include "app/model_preview.hpp"
#include "app/offscreen_target.hpp"
#include "app/pictures.hpp"
#include "cli/commands.hpp"
#include "cli/preview.hpp"
#include "cli/progress_lines.hpp"
#include "cli/render_source.hpp"

#include <sinew/io/paths.hpp>

#include <numbers>

namespace sinew::tools {
namespace {

constexpr double gifFramesPerSecond = 25.0;
constexpr double maxGifFrames = 250.0;
constexpr double turntableSeconds = 3.0;

/// One clip, or the rest pose, as it goes by in a picture or a GIF.
class Sequence {
public:
    Sequence(RenderSource& source, const RenderArguments& arguments) : source_(source), arguments_(arguments) {
        if (arguments.animated) {
            seconds_ = source.clipSeconds();
            turntable_ = seconds_ == 0.0;
            seconds_ = turntable_ ? turntableSeconds : seconds_;
            frameCount_ =
                static_cast<std::size_t>(std::clamp(std::round(seconds_ * gifFramesPerSecond), 1.0, maxGifFrames));
        }
    }

    [[nodiscard]] std::size_t frameCount() const { return frameCount_; }
    [[nodiscard]] double seconds() const { return seconds_; }

    /// Finds a camera that keeps the model in view from start to end.
    Result<void> frame() {
        std::vector<Vector3> points;
        for (std::size_t index = 0; index < (turntable_ ? 1 : frameCount_); index += 1 + frameCount_ / 16) {
            SINEW_TRY(pose(index));
            source_.appendPoints(points);
        }
        extent_ = app::boundsOf(points);
        app::Orbit start = source_.defaultOrbit();
        start.up = arguments_.preview.up.value_or(start.up);
        start.verticalFov = arguments_.fov ? *arguments_.fov * degree : start.verticalFov;
        if (!turntable_) {
            orbit_ = app::frame(start, points, aspect());
        } else {
            // As it goes round, the model must fit from every side.
            const Vector3 center = extent_.center();
            for (std::size_t index = 0, count = points.size(); index < 7 * count; ++index) {
                points.emplace_back(center + Eigen::AngleAxisf{45.0F * degree, app::upVector(start.up)} *
                                                 (points[index] - center));
            }
            orbit_ = app::frame(start, points, aspect());
            const Vector3 up = app::upVector(start.up);
            orbit_.target = center + up.dot(orbit_.target - center) * up;
        }
        return {};
    }

    Result<void> draw(Renderer& renderer, std::size_t index) {
        SINEW_TRY(pose(index));
        const Vector3 target = arguments_.target ? Vector3{arguments_.target->data()} : orbit_.target;
        Vector3 eye = arguments_.eye ? Vector3{arguments_.eye->data()} : orbit_.eye();
        if (eye == target) {
            return Error{ErrorCode::InvalidArgument, "the eye is at its target, so it looks nowhere"};
        }
        if (turntable_) {
            const float angle = -360.0F * degree * static_cast<float>(fractionOf(index));
            eye = target + Eigen::AngleAxisf{angle, app::upVector(orbit_.up)} * (eye - target);
        }
        app::PreviewOptions options{
            .up = orbit_.up, .unlit = arguments_.unlit, .nearest = arguments_.nearest, .skeleton = arguments_.skeleton};
        if (arguments_.background) {
            options.background = Eigen::Vector3i{arguments_.background->data()}.cast<float>() / 255.0F;
        }
        Camera camera = app::cameraAt(eye, target, orbit_.up, orbit_.verticalFov, aspect(), extent_);
        if (const std::optional<Camera> own = source_.embeddedCamera();
            own && !arguments_.eye && !arguments_.target && !turntable_) {
            camera = *own;
            camera.aspect = aspect();
            camera.verticalFov = arguments_.fov ? orbit_.verticalFov : own->verticalFov;
        }
        return source_.draw(renderer, camera, extent_, options);
    }

private:
    static constexpr float degree = std::numbers::pi_v<float> / 180.0F;

    [[nodiscard]] float aspect() const {
        return static_cast<float>(arguments_.size[0]) / static_cast<float>(arguments_.size[1]);
    }
    [[nodiscard]] double fractionOf(std::size_t index) const {
        return static_cast<double>(index) / static_cast<double>(frameCount_);
    }

    Result<void> pose(std::size_t index) {
        double time = arguments_.time;
        if (arguments_.animated && !turntable_) {
            time += seconds_ * fractionOf(index);
            time -= seconds_ * std::floor(time / seconds_);
        }
        return source_.pose(static_cast<float>(time));
    }

    RenderSource& source_;
    const RenderArguments& arguments_;
    std::size_t frameCount_ = 1;
    double seconds_ = 0.0;
    bool turntable_ = false;
    Bounds extent_;
    app::Orbit orbit_;
};

Result<void> writeSequence(Sequence& sequence, const RenderArguments& arguments, Warnings& warnings) {
    SINEW_TRY(sequence.frame());
    ThreadPool pool{arguments.input.threads};
    const std::int32_t samples = arguments.samples;
    const auto target = app::OffscreenTarget::create(arguments.adapter.value_or(app::AdapterKind::Software),
                                                     samples * arguments.size[0], samples * arguments.size[1], &pool);
    SINEW_TRY(target);
    Renderer renderer{*target->adapter, rendererOptions(arguments.input.limits, warnings)};
    ProgressLines progress{"drew", "frames"};
    const auto frames = [&](std::size_t index) -> Result<Image> {
        struct {
            std::size_t done, total;
            float fraction = 0.0F;
        } const now{index, sequence.frameCount()};
        SINEW_TRY(progress(now));
        SINEW_TRY(sequence.draw(renderer, index));
        return app::capture(*target->adapter, samples);
    };
    if (arguments.animated) {
        return app::writeGif(pathFromUtf8(arguments.output), sequence.frameCount(), sequence.seconds(), frames);
    }
    const Result<Image> image = frames(0);
    SINEW_TRY(image);
    return app::writePng(pathFromUtf8(arguments.output), *image);
}

Result<void> checkIsNoTexture(const ModelData& model, const std::string& output) {
    for (const ImageData& image : model.images) {
        if (std::error_code error; std::filesystem::equivalent(pathFromUtf8(image.path), pathFromUtf8(output), error)) {
            return Error{ErrorCode::InvalidArgument, output + ": is a texture of the model; name another output"};
        }
    }
    return {};
}

} // namespace

Result<void> runRender(const RenderArguments& arguments) {
    Result<Input> input = loadInput(arguments.input);
    SINEW_TRY(input);
    SINEW_TRY(checkIsNoTexture(input->model, arguments.output));
    const auto source = RenderSource::create(*input, arguments);
    SINEW_TRY(source);
    Sequence sequence{**source, arguments};
    Warnings warnings;
    Result<void> written = writeSequence(sequence, arguments, warnings);
    app::printWarnings(warnings);
    return written;
}

} // namespace sinew::tools
