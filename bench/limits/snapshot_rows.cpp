#include "limits/row.hpp"
#include "peers/or_throw.hpp"

#include <sinew/physique/palette.hpp>

#include <algorithm>
#include <cstring>

namespace sinew::bench {
namespace {

struct Saved {
    explicit Saved(const Subject& subject)
        : model(std::make_shared<Model>(subject.posedModel())), bytes(model->snapshotSize()) {
        orThrow(model->saveSnapshot(bytes));
        Model other{subject.core};
        orThrow(other.restoreSnapshot(bytes));
        expect(std::ranges::equal(other.skeleton().palette(), model->skeleton().palette()),
               "the snapshot gives another palette");
    }

    /// What a rollback would cost if the state were one block that needed no checksum and no checks.
    [[nodiscard]] Task copyAndMakePalette() const {
        return repeat([model = model, from = bytes, to = bytes,
                       bones = std::vector<Matrix3x4>(model->core().skeleton().boneCount()),
                       palette = std::vector<Matrix3x4>(model->core().paletteSize())]() mutable {
            std::memcpy(to.data(), from.data(), from.size());
            localToPalette(model->core(), model->skeleton().pose(), bones, palette).value();
        });
    }

    std::shared_ptr<Model> model;
    std::vector<std::byte> bytes;
};

} // namespace

Race raceSave(const Subject& subject) {
    Saved saved{subject};
    return {repeat([saved]() mutable { static_cast<void>(saved.model->saveSnapshot(saved.bytes).value()); }),
            saved.copyAndMakePalette()};
}

Race raceRestore(const Subject& subject) {
    const Saved saved{subject};
    return {repeat([saved] { saved.model->restoreSnapshot(saved.bytes).value(); }), saved.copyAndMakePalette()};
}

} // namespace sinew::bench
