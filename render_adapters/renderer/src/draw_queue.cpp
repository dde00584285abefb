#include "draw_queue.hpp"

#include <core/base/out_of_memory.hpp>
#include <render_adapters/primitives.hpp>

#include <bit>
#include <tuple>

namespace sinew::detail {
namespace {

bool sameLight(const Light& a, const Light& b) {
    return std::tie(a.kind, a.color, a.direction, a.position, a.radius) ==
           std::tie(b.kind, b.color, b.direction, b.position, b.radius);
}

bool sameView(const ViewState& a, const ViewState& b) {
    const auto fields = [](const ViewState& state) {
        const Fog& fog = state.fog;
        return std::tie(state.viewport, state.lightCount, state.view, state.projection, state.ambient, fog.mode,
                        fog.color, fog.density, fog.start, fog.end);
    };
    return fields(a) == fields(b) &&
           std::equal(a.lights.begin(), a.lights.begin() + a.lightCount, b.lights.begin(), sameLight);
}

std::size_t hashOf(const ShadeState& shade) {
    std::uint64_t hash = 0;
    const auto mixBits = [&](std::uint64_t bits) { hash = (std::rotl(hash, 23) ^ bits) * 0x9E3779B97F4A7C15U; };
    for (const Sampler* sampler : {&shade.texture, &shade.lightmap, &shade.emissiveMap}) {
        mixBits(static_cast<std::uint64_t>(sampler->texture));
    }
    const auto mix = [&](std::span<const float> numbers) {
        for (const float number : numbers) {
            mixBits(std::bit_cast<std::uint32_t>(number + 0.0F));
        }
    };
    for (const Vector3* color : {&shade.ambient, &shade.diffuse, &shade.specular, &shade.emissive}) {
        mix({color->data(), 3});
    }
    mix(std::array{shade.shininess, shade.opacity, shade.alphaCutoff});
    mix(shade.textureMatrix);
    return static_cast<std::size_t>(hash >> 32U);
}

std::size_t& counterOf(RenderCounters& counters, Primitive primitive) {
    return primitive == Primitive::Triangles ? counters.triangles
                                             : (primitive == Primitive::Lines ? counters.lines : counters.points);
}

} // namespace

void DrawQueue::setView(const ViewState& view) {
    // A program that switches lights for each object soon comes back to the same ones.
    constexpr std::size_t remembered = 16;
    for (std::size_t back = 1; back <= std::min(views_.size(), remembered); ++back) {
        if (sameView(views_[views_.size() - back], view)) {
            view_ = static_cast<std::uint32_t>(views_.size() - back);
            return;
        }
    }
    views_.push_back(view);
    view_ = static_cast<std::uint32_t>(views_.size() - 1);
}

std::uint32_t DrawQueue::indexOf(const ShadeState& shade) {
    const auto bucketOf = [&](const ShadeState& wanted) -> std::uint32_t& {
        for (std::size_t at = hashOf(wanted);; ++at) {
            std::uint32_t& bucket = shadeTable_[at & (shadeTable_.size() - 1)];
            if (bucket == 0 || shades_[bucket - 1] == wanted) {
                return bucket;
            }
        }
    };
    if (2 * shades_.size() >= shadeTable_.size()) {
        shadeTable_.assign(std::max<std::size_t>(64, 2 * shadeTable_.size()), 0);
        for (std::uint32_t index = 0; index < shades_.size(); ++index) {
            bucketOf(shades_[index]) = index + 1;
        }
    }
    std::uint32_t& bucket = bucketOf(shade);
    if (bucket == 0) {
        shades_.push_back(shade);
        bucket = static_cast<std::uint32_t>(shades_.size());
    }
    return bucket - 1;
}

bool DrawQueue::needsBarrier(const ShadeState& shade) const {
    const Item& last = items_.back();
    if (last.instanceCount == 0 || views_[last.view].viewport != views_[view_].viewport) {
        return true;
    }
    const ShadeState& before = shades_[last.shade];
    return before.depth != shade.depth || before.stencil != shade.stencil ||
           (shade.stencil != StencilMode::Off && before.stencilValue != shade.stencilValue);
}

void DrawQueue::addClear(const ClearOptions& options) {
    items_.push_back({.segment = items_.empty() ? 0 : items_.back().segment + 1,
                      .view = view_,
                      .shade = static_cast<std::uint32_t>(clears_.size())});
    clears_.push_back(options);
}

void DrawQueue::add(const QueuedDraw& draw, const ShadeState& shade, std::span<const DrawInstance> instances) {
    if (instances.empty() || draw.drawable.indexCount == 0) {
        return;
    }
    const std::uint32_t segment = items_.empty() ? 0 : items_.back().segment + (needsBarrier(shade) ? 1 : 0);
    items_.push_back({draw, segment, view_, indexOf(shade), static_cast<std::uint32_t>(instances_.size()),
                      static_cast<std::uint32_t>(instances.size())});
    instances_.insert(instances_.end(), instances.begin(), instances.end());
}

void DrawQueue::truncate(std::size_t size) {
    items_.resize(size);
}

void DrawQueue::sortAndMerge() {
    const auto stateOf = [&](const Item& item) {
        const ShadeState& shade = shades_[item.shade];
        return std::tuple{item.view,  shade.texture.texture,       shade.lightmap.texture,
                          item.shade, item.draw.drawable.geometry, item.draw.mirrored};
    };
    std::sort(items_.begin(), items_.end(), [&](const Item& a, const Item& b) {
        if (a.segment != b.segment || a.draw.order != b.draw.order) {
            return std::tie(a.segment, a.draw.order) < std::tie(b.segment, b.draw.order);
        }
        if (a.draw.order == DrawOrder::ByState && a.instanceCount > 0 && stateOf(a) != stateOf(b)) {
            return stateOf(a) < stateOf(b);
        }
        if (a.draw.order > DrawOrder::ByState && a.draw.distance != b.draw.distance) {
            return a.draw.distance > b.draw.distance;
        }
        return a.firstInstance < b.firstInstance; // the order given
    });
    for (const Item& item : items_) {
        const auto canMerge = [&](const Item& last) {
            return last.segment == item.segment && last.view == item.view && last.shade == item.shade &&
                   last.draw.drawable == item.draw.drawable && last.draw.mirrored == item.draw.mirrored &&
                   last.draw.nonUniformScale == item.draw.nonUniformScale;
        };
        if (!merged_.empty() && canMerge(merged_.back())) {
            merged_.back().instanceCount += item.instanceCount;
        } else {
            merged_.push_back(item);
            merged_.back().firstInstance = static_cast<std::uint32_t>(mergedInstances_.size());
        }
        const auto own = std::span{instances_}.subspan(item.firstInstance, item.instanceCount);
        mergedInstances_.insert(mergedInstances_.end(), own.begin(), own.end());
    }
}

Result<void> DrawQueue::drawMerged(RenderAdapter& adapter, RenderCounters& counters) const {
    std::optional<std::uint32_t> view;
    std::optional<std::uint32_t> shade;
    for (const Item& item : merged_) {
        if (std::exchange(view, item.view) != item.view) {
            adapter.setView(views_[item.view]);
            ++counters.stateChanges;
        }
        if (item.instanceCount == 0) {
            adapter.clear(clears_[item.shade]);
            continue;
        }
        if (std::exchange(shade, item.shade) != item.shade) {
            adapter.setShade(shades_[item.shade]);
            ++counters.stateChanges;
        }
        const auto& [geometry, primitive, indexCount] = item.draw.drawable;
        const auto instances = std::span{mergedInstances_}.subspan(item.firstInstance, item.instanceCount);
        counters.draws += adapter.draw(
            {geometry, primitive, 0, indexCount, instances, item.draw.mirrored, item.draw.nonUniformScale});
        counterOf(counters, primitive) += indexCount / cornersOf(primitive) * instances.size();
    }
    return {};
}

Result<void> DrawQueue::submit(RenderAdapter& adapter, RenderCounters& counters) {
    Result<void> result = catchOutOfMemory({}, [&]() -> Result<void> {
        sortAndMerge();
        if (merged_.empty()) {
            return {};
        }
        SINEW_TRY(adapter.beginPass({palettes, morphWeights}));
        // A pass that has begun must end.
        const Result<void> drawn = catchOutOfMemory({}, [&] { return drawMerged(adapter, counters); });
        const Result<void> ended = adapter.endPass();
        return drawn ? ended : drawn;
    });
    reset();
    return result;
}

void DrawQueue::reset() noexcept {
    palettes.clear();
    morphWeights.clear();
    items_.clear();
    merged_.clear();
    instances_.clear();
    mergedInstances_.clear();
    views_.clear();
    shades_.clear();
    clears_.clear();
    std::fill(shadeTable_.begin(), shadeTable_.end(), 0);
}

} // namespace sinew::detail
