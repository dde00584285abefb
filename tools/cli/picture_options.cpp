#include "cli/options.hpp"

#include <charconv>
#include <cmath>

namespace sinew::tools {
namespace {

constexpr std::int32_t longestPictureSide = 8192;

/// None unless the text is just that many numbers in that range, with `separator` between them.
template <typename Number, std::size_t Count>
std::optional<std::array<Number, Count>> parseNumbers(const std::string& text, char separator, Number least,
                                                      Number greatest) {
    const std::vector<std::string> parts = CLI::detail::split(CLI::detail::to_lower(text), separator);
    std::array<Number, Count> numbers{};
    for (std::size_t index = 0; index < Count && parts.size() == Count; ++index) {
        const std::string part = CLI::detail::trim_copy(parts[index]);
        const auto [end, error] = std::from_chars(part.data(), part.data() + part.size(), numbers[index]);
        if (error != std::errc{} || *end != '\0' || !(numbers[index] >= least && numbers[index] <= greatest)) {
            return std::nullopt;
        }
    }
    return parts.size() == Count ? std::optional{numbers} : std::nullopt;
}

/// `parse` gives an optional.
template <typename Value, typename Parse>
CLI::Option* addParsed(CLI::App& command, const std::string& name, Value& value, const std::string& description,
                       const std::string& expected, Parse parse) {
    const auto store = [=, &value](const std::string& text) {
        const auto parsed = parse(text);
        if (!parsed) {
            throw CLI::ValidationError{name, text + " is not " + expected};
        }
        value = *parsed;
    };
    return command.add_option_function<std::string>(name, store, description);
}

void addSize(CLI::App& command, std::array<std::int32_t, 2>& size) {
    addParsed(command, "--size", size, "In pixels (default: " + CLI::detail::join(size, "x") + ")",
              "a size such as 640x480, from 1 to 8192 a side",
              [](const std::string& text) { return parseNumbers<std::int32_t, 2>(text, 'x', 1, longestPictureSide); })
        ->type_name("WxH");
}

template <typename Flag>
void addAdapter(CLI::App& command, Flag& gles, const std::string& description) {
    addParsed(command, "--adapter", gles, description, "software or gles", [](const std::string& text) {
        const std::string name = CLI::detail::to_lower(text);
        return name == "gles" || name == "software" ? std::optional{name == "gles"} : std::nullopt;
    })->type_name("software|gles");
}

void addCameraOptions(CLI::App& command, RenderArguments& arguments) {
    const auto point = [](const std::string& text) { return parseNumbers<float, 3>(text, ',', -1e15F, 1e15F); };
    addParsed(command, "--eye", arguments.eye, "The camera's place, in the file's frame (default: the model is framed)",
              "a point such as 0,1.5,-4", point)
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

void addShowOptions(CLI::App& command, ShowArguments& show) {
    addUpAxis(command, show.up);
    command.add_option("--hide", show.hidden, "Meshes or scene nodes to leave out, with commas between")
        ->delimiter(',')
        ->allow_extra_args(false)
        ->type_name("NAME|INDEX");
    command.add_option("--material-set", show.materialSet, "Default: the first")->type_name("NAME|INDEX");
}

/// Runs once all options are known.
void settleOutput(const CLI::App& command, RenderArguments& arguments) {
    arguments.animated = hasExtension({".gif"})(std::as_const(arguments.output)).empty();
    const std::int32_t side = std::max(arguments.size[0], arguments.size[1]);
    if (command.count("--samples") == 0) {
        arguments.samples = arguments.nearest || side > 2048 ? 1 : 2;
    } else if (side * arguments.samples > longestPictureSide) {
        throw CLI::ValidationError{"--samples", "a side would be " + std::to_string(side * arguments.samples) +
                                                    " samples long, and the limit is 8192"};
    }
    if (arguments.eye && arguments.eye == arguments.target) {
        throw CLI::ValidationError{"--eye", "must not be the same point as --target"};
    }
}

} // namespace

CLI::App* addRender(CLI::App& app, RenderArguments& arguments) {
    CLI::App* command = app.add_subcommand("render", "Draw a picture or an animation, with no display");
    command->add_option("-o,--output", arguments.output, "A .png, or a .gif of the whole clip")
        ->required()
        ->check(hasExtension({".png", ".gif"}))
        ->type_name("OUT");
    addClipAndTime(*command, arguments.clip, arguments.time, "Seconds into the clip; where a GIF starts (default: 0)");
    addAdapter(*command, arguments.gles, "Default: software");
    addSize(*command, arguments.size);
    addShowOptions(*command, arguments.show);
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
    command->callback([command, &arguments] { settleOutput(*command, arguments); });
    addInputOptions(*command, arguments.input);
    addImageLimit(*command, arguments.input);
    command->footer("Examples:\n"
                    "  sinew render knight.glb --clip Walking_A --time 0.4 -o step.png\n"
                    "  sinew render paladin.cfg --clip paladin_jog --size 360x480 -o jog.gif");
    return command;
}

CLI::App* addView(CLI::App& app, ViewArguments& arguments) {
    CLI::App* command = app.add_subcommand("view", "Open a window to play and blend clips, or to walk through a scene");
    command->add_option("--clip", arguments.clip, "The cycle to start with (default: an idle, or else the first)")
        ->type_name("NAME|INDEX");
    addAdapter(*command, arguments.gles, "To start with (default: gles, if the window can have it)");
    addSize(*command, arguments.size);
    addShowOptions(*command, arguments.show);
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
