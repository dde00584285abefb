#include "baked/parts.hpp"
#include <core/baked/metadata.hpp>

#include "baked/archive.hpp"

#include <core/baked/model.hpp>
#include <core/data/validate_common.hpp>

namespace sinew::detail {
namespace {

template <typename Archive>
void visitMetadata(Archive& archive, Metadata& metadata) {
    archive(metadata.name, metadata.copyright, metadata.extras);
    for (TextList* list : {&metadata.bones, &metadata.skins, &metadata.clips, &metadata.materials, &metadata.images}) {
        archive(list->ends, list->characters);
    }
    archive(metadata.minFilters);
}

class TextListBuilder {
public:
    void add(std::string_view text) {
        characters_ += text;
        ends_.push_back(static_cast<std::uint32_t>(characters_.size()));
    }

    template <typename Part>
    TextList withExtrasOf(const std::vector<Part>& parts) {
        for (const Part& part : parts) {
            add(part.extras);
        }
        return characters_.empty() ? TextList{} : TextList{ends_, characters_};
    }

private:
    std::vector<std::uint32_t> ends_;
    std::string characters_;
};

bool hasTextsFor(const TextList& list, std::size_t parts) {
    return list.ends.empty() ? list.characters.empty()
                             : list.ends.size() == parts && std::ranges::is_sorted(list.ends) &&
                                   list.ends.back() == list.characters.size();
}

} // namespace

std::vector<std::byte> writeMetadata(const ModelData& data, const BakedModel* base) {
    std::array<TextListBuilder, 5> lists;
    for (std::size_t clip = 0; base != nullptr && clip < base->clips.size(); ++clip) {
        lists[2].add(base->metadata.clips[clip]);
    }
    std::vector<std::uint8_t> minFilters;
    for (const MaterialData& material : data.materials) {
        for (const MapData& map : material.maps) {
            minFilters.push_back(static_cast<std::uint8_t>(map.binding.minFilter));
        }
    }
    if (std::ranges::count(minFilters, static_cast<std::uint8_t>(MinFilter::Default)) == std::ssize(minFilters)) {
        minFilters.clear();
    }
    Metadata metadata{data.name,
                      data.copyright,
                      data.extras,
                      lists[0].withExtrasOf(data.bones),
                      lists[1].withExtrasOf(data.skins),
                      lists[2].withExtrasOf(data.animations),
                      lists[3].withExtrasOf(data.materials),
                      lists[4].withExtrasOf(data.images),
                      minFilters};
    Writer writer;
    visitMetadata(writer, metadata);
    std::vector<std::byte> bytes = writer.take();
    if (std::ranges::count(bytes, std::byte{0}) == std::ssize(bytes)) { // every count is 0
        bytes.clear();
    }
    return bytes;
}

Result<void> viewMetadata(BakedModel& model, Storage storage) {
    if (storage.bytes.empty()) {
        return {};
    }
    Metadata& own = model.metadata;
    Reader reader{storage.bytes};
    visitMetadata(reader, own);
    if (!reader.finished() || !hasTextsFor(own.bones, model.rig->bones.size()) ||
        !hasTextsFor(own.skins, model.skins.size()) || !hasTextsFor(own.clips, model.clips.size()) ||
        !hasTextsFor(own.materials, model.materialList.size()) || !hasTextsFor(own.images, model.imageList.size()) ||
        (!own.minFilters.empty() && own.minFilters.size() != model.maps.size())) {
        return mismatchedSizes();
    }
    for (std::size_t map = 0; map < own.minFilters.size(); ++map) {
        const auto filter = static_cast<MinFilter>(own.minFilters[map]);
        if (filter > MinFilter::LinearMipmapLinear) {
            return invalid("map ", map, " has an unknown filter");
        }
        model.maps[map].binding.minFilter = filter;
    }
    for (std::size_t material = 0; material < model.materialList.size(); ++material) {
        model.materialList[material].extras = own.materials[material];
    }
    for (std::size_t image = 0; image < model.imageList.size(); ++image) {
        model.imageList[image].extras = own.images[image];
    }
    own.storage = std::move(storage);
    return {};
}

} // namespace sinew::detail
