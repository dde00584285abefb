#include "model/cloth.hpp"

namespace sinew::detail {

Result<void> enableCloth(Boxed<Cloth>& cloth, const std::shared_ptr<const CoreModel>& core, const ClothOptions& options,
                         Allocator& allocator) {
    if (cloth) {
        return cloth->springs.setOptions(options);
    }
    Result<SpringSystem> springs = SpringSystem::create(core, options, allocator);
    SINEW_TRY(springs);
    return allocate(cloth, allocator, "cloth", std::move(*springs));
}

void saveCloth(const Cloth* cloth, StateWriter& out) noexcept {
    if (cloth != nullptr) {
        saveSection(out, SectionTag::Cloth, [&] {
            cloth->springs.save(out);
            out(cloth->secondsDue);
        });
    }
}

Result<void> restoreCloth(Boxed<Cloth>& cloth, Boxed<Cloth>& fresh, const std::shared_ptr<const CoreModel>& core,
                          Allocator& allocator, StateReader& in) {
    SINEW_TRY(cloth || fresh ? Result<void>{} : enableCloth(fresh, core, {}, allocator));
    Cloth& target = cloth ? *cloth : *fresh;
    SINEW_TRY(target.springs.restore(in));
    float secondsDue = 0.0F;
    in(secondsDue);
    if (in.commits()) {
        target.secondsDue = secondsDue;
        cloth = std::move(cloth ? cloth : fresh);
    }
    return secondsDue >= 0.0F ? Result<void>{} : invalid("the cloth is due ", secondsDue, " seconds");
}

Result<void> restoreCloth(Boxed<Cloth>& cloth, Boxed<Cloth>& fresh, const std::shared_ptr<const CoreModel>& core,
                          Allocator& allocator, SectionReader& in) {
    if (in.commits() && !in.isNext(SectionTag::Cloth)) {
        cloth = {};
    }
    return in.readIfPresent(SectionTag::Cloth,
                            [&](StateReader& section) { return restoreCloth(cloth, fresh, core, allocator, section); });
}

} // namespace sinew::detail
