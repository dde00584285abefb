#include "formats/mdm/assembler.hpp"

namespace sinew::io::mdm {

void readSimple(const Levels& levels, Assembler& assembler) {
    const File& file = levels.finest();
    const Links links{file, assembler.context()};
    std::vector<std::int32_t> bones(file.chunks.size(), -1);
    for (std::size_t index = 0; index < bones.size(); ++index) {
        if (const Chunk& node = file.chunks[index]; node.tag == Tag::Node) {
            bones[index] = assembler.addBone(file, {.name = node.name, .source = static_cast<std::int32_t>(node.id)});
            assembler.addPart(levels, node, {.bone = static_cast<BoneId>(bones[index])});
        }
    }
    const std::vector<Assembler::Anchor> anchors = assembler.attachAll(file, links, bones);
    for (std::size_t index = 0; index < bones.size(); ++index) {
        if (bones[index] >= 0) {
            const std::int32_t parent = links.parentOf(index);
            const Assembler::Anchor above = parent < 0 ? Assembler::Anchor{} : anchors[parent];
            BoneData& bone = assembler.model().bones[bones[index]];
            bone.parent = above.bone;
            bone.rest = assembler.split(compose(above.offset, file.chunks[index].matrix), file, file.chunks[index]);
        }
    }
}

} // namespace sinew::io::mdm
