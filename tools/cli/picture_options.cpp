#include "app/options.hpp"
#include "cli/options.hpp"

namespace sinew::tools {
namespace {

using app::addParsed;
using app::parseNumbers;

constexpr std::int32_t maxPictureSide = 8192;

void addCameraOptions(CLI::App& command, RenderArguments& arguments) {
    const auto point = [](const std::string& text) { return parseNumbers<float, 3>(text, ',', -1e15F, 1e15F); };
    addParsed(command, "--eye", arguments.eye,
              "The camera's position, in the file's frame (default: the model is framed)", "a point such as 0,1.5,-4",
              point)
        ->type_name("X,Y,Z");
    addParsed(command, "--target", arguments.target, "What it looks at (default: the model's middle)",
              "a point such as 0,1.5,-4", point)
        ->type_name("X,Y,Z");
    addParsed(command, "--fov", arguments.fov, "Vertical field of view (default: 30)", "from 0.1 to 179",
              [](const std::string& text) {
                  const auto degrees = parseNumbers<float, 1>(text, ',', 0.1F, 179.0F);
                  return degrees ? std::optional{(*degrees)[0]} : std::nullopt;
              })
        ->type_name("DEGREES");
}

void addPreviewOptions(CLI::App& command, PreviewArguments& preview) {
    addUpAxis(command, preview.up);
    command.add_option("--hide", preview.hidden, "Meshes or scene nodes to leave out, with commas between")
        ->delimiter(',')
        ->allow_extra_args(false)
        ->type_name("NAME|INDEX");
    command.add_option("--material-set", preview.materialSet, "Default: the first")->type_name("NAME|INDEX");
    command.add_option("--lod", preview.lodLevel, "A model's level of detail (default: 1)")
        ->check(CLI::Range(0.0F, 1.0F))
        ->type_name("LEVEL");
}

/// Runs once all options are known.
void resolveOutput(const CLI::App& command, RenderArguments& arguments) {
    arguments.animated = hasExtension({".gif"})(std::as_const(arguments.output)).empty();
    const std::int32_t side = std::max(arguments.size[0], arguments.size[1]);
    if (command.count("--samples") == 0) {
        arguments.samples = arguments.nearest || side > 2048 ? 1 : 2;
    } else if (side * arguments.samples > maxPictureSide) {
        throw CLI::ValidationError{"--samples", "a side would be " + std::to_string(side * arguments.samples) +
                                                    " samples long, and the limit is 8192"};
    }
    if (arguments.eye && arguments.eye == arguments.target) {
        throw CLI::ValidationError{"--eye", "must not be the same point as --target"};
    }
}

} // namespace

CLI::App* addRender(CLI::App& program, RenderArguments& arguments) {
    CLI::App* command = program.add_subcommand("render", "Draw a picture or an animation, with no display");
    command->add_option("-o,--output", arguments.output, "A .png, or a .gif of the whole clip")
        ->required()
        ->check(hasExtension({".png", ".gif"}))
        ->type_name("OUT");
    addClipAndTime(*command, arguments.clip, arguments.time, "Seconds into the clip; where a GIF starts (default: 0)");
    app::addAdapter(*command, arguments.adapter, "Default: software");
    app::addSize(*command, arguments.size, 1, maxPictureSide);
    addPreviewOptions(*command, arguments.preview);
    command->add_option("--samples", arguments.samples, "N x N for each pixel (default: 2, or 1 with --nearest)")
        ->check(CLI::Range(1, 4).description(""))
        ->type_name("N");
    addCameraOptions(*command, arguments);
    addParsed(*command, "--background", arguments.background, "A flat colour, in place of the backdrop and the floor",
              "a colour such as 40,80,255, in whole numbers from 0 to 255",
              [](const std::string& text) { return parseNumbers<int, 3>(text, ',', 0, 255); })
        ->type_name("R,G,B");
    command->add_flag("--unlit", arguments.unlit, "Show the materials' own colours");
    command->add_flag("--nearest", arguments.nearest, "Do not filter textures");
    command->add_flag("--skeleton", arguments.skeleton, "Draw the bones, or a scene's portals, dummies and lights");
    command->callback([command, &arguments] { resolveOutput(*command, arguments); });
    addInputOptions(*command, arguments.input);
    addImageLimit(*command, arguments.input);
    command->footer("Examples:\n"
                    "  sinew render knight.glb --clip Walking_A --time 0.4 -o step.png\n"
                    "  sinew render paladin.cfg --clip paladin_jog --size 360x480 -o jog.gif");
    return command;
}

CLI::App* addView(CLI::App& program, ViewArguments& arguments) {
    CLI::App* command =
        program.add_subcommand("view", "Open a window to play and blend clips, or to walk through a scene");
    command->add_option("--clip", arguments.clip, "The cycle to start with (default: an idle, or else the first)")
        ->type_name("NAME|INDEX");
    app::addAdapter(*command, arguments.adapter, "To start with (default: gles, if the window can have it)");
    app::addSize(*command, arguments.size, 1, maxPictureSide);
    addPreviewOptions(*command, arguments.preview);
    command
        ->add_option("--screenshot", arguments.screenshot,
                     "Where F12 saves the window (default: a new file, from sinew.png on)")
        ->check(hasExtension({".png"}))
        ->type_name("OUT.png");
    addInputOptions(*command, arguments.input);
    addImageLimit(*command, arguments.input);
    command->footer("Example:\n"
                    "  sinew view knight.glb --clip Walking_A");
    return command;
}

} // namespace sinew::tools
