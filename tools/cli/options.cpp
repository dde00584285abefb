#include "cli/options.hpp"

#include "app/console.hpp"

#include <sinew/io/formats.hpp>
#include <sinew/io/paths.hpp>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdlib>

namespace sinew::tools {
namespace {

/// The extensions that serve any of these uses, each once.
std::vector<std::string> extensionsFor(std::initializer_list<FileUse> uses) {
    std::vector<std::string> extensions;
    for (const FileUse use : uses) {
        for (const std::string_view extension : fileExtensions(use)) {
            if (std::ranges::find(extensions, extension) == extensions.end()) {
                extensions.emplace_back(extension);
            }
        }
    }
    return extensions;
}

std::string listExtensions(FileUse use) {
    return CLI::detail::join(extensionsFor({use}), ", ");
}

CLI::Validator finiteNumber() {
    const auto check = [](const std::string& text) {
        return std::isfinite(std::strtof(text.c_str(), nullptr)) ? std::string{} : text + " is not a finite number";
    };
    return {check, ""};
}

/// CLI11's own check takes the name to be in Windows' ANSI code page.
CLI::Validator existingFolder() {
    const auto check = [](const std::string& text) {
        std::error_code ignored;
        return std::filesystem::is_directory(pathFromUtf8(text), ignored) ? std::string{} : text + " is not a folder";
    };
    return {check, ""};
}

/// CLI11 alone would wrap a negative number round to a huge one.
CLI::Validator wholeNumber() {
    const auto check = [](const std::string& text) {
        std::size_t number = 0;
        const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
        return error == std::errc{} && *end == '\0' ? std::string{} : text + " is not a whole number from 0 up";
    };
    return {check, ""};
}

template <typename Count>
void addLimit(CLI::App& command, const char* name, Count& limit, const char* description) {
    command.add_option(name, limit, description)
        ->check(wholeNumber())
        ->capture_default_str()
        ->type_name("N")
        ->group("Limits");
}

/// Options for one format are refused with any other. This runs once the output is known.
void checkOutputFormat(const CLI::App& command, ConvertArguments& arguments) {
    const auto endsIn = [&](const std::string& extension) {
        return hasExtension({extension})(std::as_const(arguments.output)).empty();
    };
    const auto require = [&](const char* option, const std::string& extension) {
        if (command.count(option) > 0 && !endsIn(extension)) {
            throw CLI::ValidationError{option, "needs an output that ends in " + extension};
        }
    };
    require("--xml", ".cfg");
    for (const char* option : {"--tolerance", "--tangents", "--generate-lod", "--settings"}) {
        require(option, ".sinew");
    }
    arguments.cook = endsIn(".sinew");
    arguments.scene = endsIn(".xml");
}

void addLodOptions(CLI::App& command, ConvertArguments& arguments) {
    LodOptions& lod = arguments.lod;
    CLI::Option* generate =
        command.add_flag("--generate-lod", arguments.generateLod, ".sinew: make LOD levels for meshes without any");
    const auto addShare = [&](const char* name, float& value, const char* description) {
        return command.add_option(name, value, description)->check(CLI::Range(0.0F, 1.0F))->type_name("FRACTION");
    };
    for (CLI::Option* option :
         {command.add_option("--lod-levels", lod.levels, "The most levels (default: 10)")
              ->check(CLI::Range(0, 64))
              ->type_name("COUNT"),
          addShare("--lod-share", lod.farShare, "Of the triangles, to get down to (default: 0.12)"),
          addShare("--lod-overlap", lod.minOverlap, "The least overlap of silhouettes (default: 0.92)"),
          command.add_flag("--lod-replace", lod.replace, "Replace the levels that meshes have")}) {
        option->needs(generate)->group("Levels of detail");
    }
}

void addCookingOptions(CLI::App& command, ConvertArguments& arguments) {
    const auto checkTolerance = [](const std::string& text) {
        const float tolerance = std::strtof(text.c_str(), nullptr);
        return tolerance > 0.0F && tolerance <= 1.0F ? std::string{} : text + " is not above 0 and at most 1";
    };
    command
        .add_option("--tolerance", arguments.tolerance, ".sinew: error allowed, of a figure's size (default: 0.0001)")
        ->check(CLI::Validator{checkTolerance, ""})
        ->type_name("FRACTION");
    command.add_flag("--tangents", arguments.tangents, ".sinew: make missing tangents from the first UV set");
    addLodOptions(command, arguments);
    command.add_option("--settings", arguments.settings, ".sinew: markers, masks, additive clips and root motion")
        ->type_name("FILE.json");
}

void addRetargetOptions(CLI::App& command, ConvertArguments& arguments) {
    const auto addList = [&](const char* name, std::vector<std::string>& values, const char* kind,
                             const char* description) {
        return command.add_option(name, values, description)
            ->allow_extra_args(false)
            ->type_name(kind)
            ->group("Retargeting");
    };
    const auto checkPair = [](const std::string& text) {
        return text.find('=') != std::string::npos ? std::string{} : text + " is not SOURCE=TARGET";
    };
    CLI::Option* source =
        addList("--retarget", arguments.retarget, "FILE", "Add the clips of another model; repeat for its parts");
    addList("--retarget-clip", arguments.retargetClips, "NAME|INDEX", "Only this clip; may be repeated")->needs(source);
    addList("--map", arguments.bonePairs, "SOURCE=TARGET", "Pair two bones, in place of the guess; may be repeated")
        ->needs(source)
        ->check(CLI::Validator{checkPair, ""});
}

} // namespace

CLI::Validator hasExtension(const std::vector<std::string>& extensions) {
    const auto check = [extensions](const std::string& path) {
        const std::string extension = CLI::detail::to_lower(pathToUtf8(pathFromUtf8(path).extension()));
        const bool known = std::find(extensions.begin(), extensions.end(), extension) != extensions.end();
        return known ? std::string{} : path + " must end in " + CLI::detail::join(extensions, " or ");
    };
    return {check, ""};
}

void addInputOptions(CLI::App& command, InputArguments& input) {
    command.add_option("FILE", input.files, "A model or scene (" + listExtensions(FileUse::Load) + "), or its parts")
        ->required()
        ->type_name("");
    command.add_option("--root", input.root, "Folder that references may not leave (default: above the model's own)")
        ->check(existingFolder())
        ->type_name("FOLDER")
        ->group("Input");
    command.add_flag("--rotate-x-axis", input.rotateXAxis, "Cal3D: turn Z-up into Y-up")->group("Input");
    command.add_flag("--invert-v", input.invertV, "Cal3D: replace v by 1 - v")->group("Input");
    command.add_flag("--flip-winding", input.flipWinding, "Cal3D: make binary meshes clockwise")->group("Input");
    command.add_option("--parts", input.parts, "MDM: the part numbers to take from joint collections (default: all)")
        ->delimiter(',')
        ->allow_extra_args(false)
        ->check(wholeNumber())
        ->type_name("N,N")
        ->group("Input");
    command.add_flag("--smooth-normals", input.smoothNormals, "Shade meshes without normals smoothly, not flat")
        ->group("Input");
    CLI::Option* prune = command.add_flag("--prune", input.prune, "Drop bones that move no vertex")->group("Input");
    command.add_option("--keep", input.keep, "A bone that --prune must keep; may be repeated")
        ->needs(prune)
        ->allow_extra_args(false)
        ->type_name("NAME")
        ->group("Input");
    command.add_option("--threads", input.threads, "Threads for baking and drawing; by default one for each core")
        ->check(CLI::Range(1, 1024))
        ->type_name("N");
    addLimit(command, "--max-file-bytes", input.limits.maxFileBytes, "Size of one file");
    addLimit(command, "--max-data-bytes", input.limits.maxDataBytes, "Size of the decoded or baked model");
    addLimit(command, "--max-bones", input.limits.maxBones, "Bones in the model");
    addLimit(command, "--max-vertices", input.limits.maxVertices, "Vertices in the model");
    addLimit(command, "--max-nesting", input.limits.maxNesting, "Depth of XML or JSON");
}

void addClipAndTime(CLI::App& command, std::optional<std::string>& clip, float& time, const char* timeDescription) {
    CLI::Option* chosen = command.add_option("--clip", clip, "A name, or a number from 0 (default: the rest pose)")
                              ->type_name("NAME|INDEX");
    command.add_option("--time", time, timeDescription)->check(finiteNumber())->needs(chosen)->type_name("SECONDS");
}

void addUpAxis(CLI::App& command, std::optional<UpAxis>& up) {
    const auto store = [&up](const std::string& axis) { up = axis == "z" ? UpAxis::Z : UpAxis::Y; };
    command
        .add_option_function<std::string>("--up", store,
                                          "Which axis of the input is up (default: z for unrotated Cal3D, else y)")
        ->transform(CLI::IsMember({"y", "z"}, CLI::ignore_case).description(""))
        ->type_name("y|z");
}

void addImageLimit(CLI::App& command, InputArguments& input) {
    addLimit(command, "--max-image-side", input.limits.maxImageSide, "Width or height of a texture");
}

CLI::App* addInfo(CLI::App& program, InfoArguments& arguments) {
    CLI::App* command = program.add_subcommand("info", "Describe a model, a scene or a lone part");
    command->add_flag("--json", arguments.json, "Print JSON in place of text");
    addInputOptions(*command, arguments.input);
    command->footer("Examples:\n"
                    "  sinew info cally.cfg\n"
                    "  sinew info hero.csf body.cmf walk.caf --json");
    return command;
}

CLI::App* addPose(CLI::App& program, PoseArguments& arguments) {
    CLI::App* command =
        program.add_subcommand("pose", "Evaluate one clip at one time; print the bones or write the mesh");
    addClipAndTime(*command, arguments.clip, arguments.time, "Seconds into the clip, which does not loop (default: 0)");
    command->add_flag("--json", arguments.json, "Print each bone's model-space matrix as JSON");
    command->add_option("-o,--output", arguments.output, "Write the deformed mesh")
        ->check(hasExtension({".obj"}))
        ->type_name("OUT.obj");
    addInputOptions(*command, arguments.input);
    command->footer("Examples:\n"
                    "  sinew pose cally.cfg --clip cally_walk --time 0.5 -o step.obj\n"
                    "  sinew pose hero.csf walk.caf --clip 0 --json");
    return command;
}

CLI::App* addConvert(CLI::App& program, ConvertArguments& arguments) {
    CLI::App* command = program.add_subcommand("convert", "Write a model or a scene in another format");
    command
        ->add_option("-o,--output", arguments.output,
                     listExtensions(FileUse::SaveModel) + "; for a scene, " + listExtensions(FileUse::SaveScene))
        ->required()
        ->check(hasExtension(extensionsFor({FileUse::SaveModel, FileUse::SaveScene})))
        ->type_name("OUT");
    addUpAxis(*command, arguments.up);
    command->add_flag("--close-loops", arguments.closeLoops, "Return tracks that end early to their first key");
    command->add_flag("--xml", arguments.xml, "Cal3D: write XML in place of binary");
    addCookingOptions(*command, arguments);
    addRetargetOptions(*command, arguments);
    command->callback([command, &arguments] { checkOutputFormat(*command, arguments); });
    addInputOptions(*command, arguments.input);
    addImageLimit(*command, arguments.input);
    command->footer("Examples:\n"
                    "  sinew convert cally.cfg --close-loops -o cally.glb\n"
                    "  sinew convert knight.glb --tolerance 0.0005 -o knight.sinew\n"
                    "  sinew convert knight.glb --retarget cally.cfg -o knight_walks.glb\n"
                    "  sinew convert knight.glb --xml -o out/knight.cfg");
    return command;
}

std::variant<Command, int> parseCommandLine(int argc, char** argv) {
    constexpr int badUsage = 2;
    CLI::App program{"Inspect, pose, convert and show animated characters.", "sinew"};
    program.set_version_flag("--version", "sinew " SINEW_VERSION_TEXT);
    program.require_subcommand(0, 1);
    program.allow_windows_style_options(false); // there too, a path may start with a slash
    program.get_formatter()->column_width(34);
#if CLI11_VERSION_MAJOR * 100 + CLI11_VERSION_MINOR >= 206
    program.get_formatter()->enable_footer_formatting(false); // which would unindent and wrap the examples
#endif
    std::map<const CLI::App*, std::function<Command()>> binders;
    const auto add = [&]<typename Arguments>(CLI::App* (*declare)(CLI::App&, Arguments&), auto run) {
        const auto arguments = std::make_shared<Arguments>();
        CLI::App* command = declare(program, *arguments);
        binders[command] = [=] {
            return Command{command->get_name(), arguments->input.files.at(0), [=] { return run(*arguments); }};
        };
    };
    add(addInfo, runInfo);
    add(addPose, runPose);
    add(addConvert, runConvert);
#ifdef SINEW_HAS_RENDER
    add(addRender, runRender);
    add(addView, runView);
#endif
    program.footer("Run 'sinew SUBCOMMAND --help' for its options and examples.\n"
                   "Exit status: 0 done, 1 bad input, 2 bad usage.");
    try {
        program.parse(argc, argv);
    } catch (const CLI::Success& request) {
        return program.exit(request);
    } catch (const CLI::ParseError& error) {
        app::printError(std::string{error.what()} + "; run with --help for the options");
        return badUsage;
    }
    if (program.get_subcommands().empty()) {
        std::cerr << program.help();
        return badUsage;
    }
    return binders.at(program.get_subcommands()[0])();
}

} // namespace sinew::tools
