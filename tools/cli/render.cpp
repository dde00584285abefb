#include "app/canvas.hpp"
#include "app/pictures.hpp"
#include "app/stage.hpp"
#include "cli/commands.hpp"
#include "cli/input.hpp"
#include "cli/output.hpp"
#include "cli/progress_lines.hpp"
#include "cli/subject.hpp"

#include <numbers>

namespace sinew::tools {
namespace {

constexpr double gifFramesPerSecond = 25.0;
constexpr double mostGifFrames = 250.0;
constexpr double turntableSeconds = 3.0;

/// One clip, or the rest pose, as it goes by in a picture or a GIF.
class Shot {
public:
    Shot(Subject& subject, const RenderArguments& arguments) : subject_(subject), arguments_(arguments) {
        if (arguments.animated) {
            seconds_ = subject.clipSeconds();
            turns_ = seconds_ == 0.0;
            seconds_ = turns_ ? turntableSeconds : seconds_;
            frameCount_ =
                static_cast<std::size_t>(std::clamp(std::round(seconds_ * gifFramesPerSecond), 1.0, mostGifFrames));
        }
    }

    [[nodiscard]] std::size_t frameCount() const { return frameCount_; }
    [[nodiscard]] double seconds() const { return seconds_; }

    /// Finds a camera that keeps the model in view from start to end.
    Result<void> frame() {
        std::vector<Vector3> points;
        for (std::size_t index = 0; index < (turns_ ? 1 : frameCount_); index += 1 + frameCount_ / 16) {
            SINEW_TRY(pose(index));
            subject_.appendPoints(points);
        }
        extent_ = stage::boundsOf(points);
        stage::Orbit start = subject_.firstView();
        start.up = arguments_.show.up.value_or(start.up);
        start.verticalFov = arguments_.fov ? *arguments_.fov * degree : start.verticalFov;
        if (!turns_) {
            orbit_ = stage::frame(start, points, aspect());
        } else {
            // As it goes round, the model must fit from every side.
            const Vector3 center = extent_.center();
            for (std::size_t index = 0, count = points.size(); index < 7 * count; ++index) {
                points.emplace_back(center + Eigen::AngleAxisf{45.0F * degree, stage::upVector(start.up)} *
                                                 (points[index] - center));
            }
            orbit_ = stage::frame(start, points, aspect());
            const Vector3 up = stage::upVector(start.up);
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
        if (turns_) {
            const float angle = -360.0F * degree * static_cast<float>(shareOf(index));
            eye = target + Eigen::AngleAxisf{angle, stage::upVector(orbit_.up)} * (eye - target);
        }
        stage::Look look{
            .up = orbit_.up, .unlit = arguments_.unlit, .nearest = arguments_.nearest, .skeleton = arguments_.skeleton};
        if (arguments_.background) {
            look.background = Eigen::Vector3i{arguments_.background->data()}.cast<float>() / 255.0F;
        }
        Camera camera = stage::cameraAt(eye, target, orbit_.up, orbit_.verticalFov, aspect(), extent_);
        if (const std::optional<Camera> own = subject_.ownCamera();
            own && !arguments_.eye && !arguments_.target && !turns_) {
            camera = *own;
            camera.aspect = aspect();
            camera.verticalFov = arguments_.fov ? orbit_.verticalFov : own->verticalFov;
        }
        return subject_.draw(renderer, camera, extent_, look);
    }

private:
    static constexpr float degree = std::numbers::pi_v<float> / 180.0F;

    [[nodiscard]] float aspect() const {
        return static_cast<float>(arguments_.size[0]) / static_cast<float>(arguments_.size[1]);
    }
    [[nodiscard]] double shareOf(std::size_t index) const {
        return static_cast<double>(index) / static_cast<double>(frameCount_);
    }

    Result<void> pose(std::size_t index) {
        double time = arguments_.time;
        if (arguments_.animated && !turns_) {
            time += seconds_ * shareOf(index);
            time -= seconds_ * std::floor(time / seconds_);
        }
        return subject_.pose(static_cast<float>(time));
    }

    Subject& subject_;
    const RenderArguments& arguments_;
    std::size_t frameCount_ = 1;
    double seconds_ = 0.0;
    bool turns_ = false;
    Bounds extent_;
    stage::Orbit orbit_;
};

Result<void> writeShot(Shot& shot, const RenderArguments& arguments, Warnings& warnings) {
    SINEW_TRY(shot.frame());
    ThreadPool pool;
    const std::int32_t samples = arguments.samples;
    const auto canvas = stage::Canvas::create(arguments.gles ? stage::AdapterKind::Gles : stage::AdapterKind::Software,
                                              samples * arguments.size[0], samples * arguments.size[1], &pool);
    SINEW_TRY(canvas);
    Renderer renderer{*canvas->adapter, stage::rendererOptions(&warnings, {.limits = arguments.input.limits})};
    ProgressLines progress{"drew", "frames"};
    const auto frames = [&](std::size_t index) -> Result<Image> {
        struct {
            std::size_t done, total;
        } const now{index, shot.frameCount()};
        SINEW_TRY(progress(now));
        SINEW_TRY(shot.draw(renderer, index));
        return stage::capture(*canvas->adapter, samples);
    };
    if (arguments.animated) {
        return stage::writeGif(arguments.output, shot.frameCount(), shot.seconds(), frames);
    }
    const Result<Image> image = frames(0);
    SINEW_TRY(image);
    return stage::writePng(arguments.output, *image);
}

Result<void> checkIsNoTexture(const ModelData& model, const std::string& output) {
    for (const ImageData& image : model.images) {
        if (std::error_code error; std::filesystem::equivalent(image.path, output, error)) {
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
    const auto subject = Subject::create(*input, arguments);
    SINEW_TRY(subject);
    Shot shot{**subject, arguments};
    Warnings warnings;
    Result<void> written = writeShot(shot, arguments, warnings);
    printWarnings(warnings);
    return written;
}

} // namespace sinew::tools
