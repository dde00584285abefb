#include "formats/mdm/read.hpp"

#include "formats/mdm/assembler.hpp"

#include <algorithm>

namespace sinew::io::mdm {
namespace {

bool isJointFile(FileType type) {
    return type == FileType::JointCollection || type == FileType::JointAnimation;
}

void checkOneModel(std::span<const FileGroup> groups, const MdmOptions& options) {
    const FileType type = groups.front().type;
    const std::string& name = groups.front().levels.front()->name;
    for (const FileGroup& group : groups.subspan(1)) {
        const std::string& other = group.levels.front()->name;
        if (type == FileType::Simple && group.type == type) {
            fail(ErrorCode::InvalidArgument,
                 "{}: a second simple animation after {} can only be a level of detail; name their settings too", other,
                 name);
        }
        if (!(isTween(type) && isTween(group.type)) && !(isJointFile(type) && isJointFile(group.type))) {
            fail(ErrorCode::InvalidArgument, "{}: is {}, but {} is {}; they cannot be one model", other,
                 describe(group.type), name, describe(type));
        }
    }
    if (!options.parts.empty() && !isJointFile(type)) {
        fail(ErrorCode::InvalidArgument, "{}: is {}, and parts can be chosen only from joint collections", name,
             describe(type));
    }
}

} // namespace

std::vector<FileGroup> groupFiles(std::span<const SourceFile> files) {
    std::vector<const SourceFile*> pointers;
    pointers.reserve(files.size());
    for (const SourceFile& file : files) {
        pointers.push_back(&file);
    }
    return groupFiles(pointers);
}

AssemblyData readAssembly(std::span<const FileGroup> groups, const MdmOptions& options, Keep keep,
                          LoadContext& context) {
    checkOneModel(groups, options);
    std::vector<Levels> all;
    all.reserve(groups.size());
    for (const FileGroup& group : groups) {
        const File& file = all.emplace_back(group.levels, group.settings, context).finest();
        if (std::none_of(file.chunks.begin(), file.chunks.end(), [](const Chunk& c) { return c.tag == Tag::Node; })) {
            fail(ErrorCode::InvalidAsset, "{}: byte {}: the file ends without a node; it may be truncated", file.name(),
                 file.source->bytes.size());
        }
    }
    AssemblyData data;
    data.model.file = all.front().finest().name();
    Assembler assembler{data, keep, context};
    if (groups.front().type == FileType::Simple) {
        readSimple(all.front(), assembler);
    } else if (isTween(groups.front().type)) {
        readTweens(all, assembler);
    } else {
        const auto animations = std::find_if(
            all.begin(), all.end(), [](const Levels& one) { return one.finest().type == FileType::JointAnimation; });
        readJoints({all.begin(), animations}, {animations, all.end()}, options, assembler);
    }
    return data;
}

} // namespace sinew::io::mdm
