#pragma once

#include "bake/mesh_baker.hpp"
#include <core/data/influences.hpp>

namespace sinew::detail {

/// Each vertex's palette slots, ascending and without repeats or zero weights. Every vertex has at least one.
class SlotWeights {
public:
    SlotWeights(const SubmeshData& data, const MeshBinding& binding) {
        std::vector<std::pair<std::uint32_t, float>> found;
        for (std::size_t vertex = 0; vertex < data.positions.size(); ++vertex) {
            found.clear();
            for (const Influence& influence : influencesOf(data, vertex)) {
                if (influence.weight > 0.0F) {
                    found.emplace_back(binding.skinSlots[influence.joint], influence.weight);
                }
            }
            if (found.empty()) {
                found.emplace_back(binding.rigidSlot, 1.0F);
            }
            std::sort(found.begin(), found.end());
            for (const auto& [slot, weight] : found) {
                if (slots_.size() == starts_.back() || slots_.back() != slot) {
                    slots_.push_back(slot);
                    weights_.push_back(0.0F);
                }
                weights_.back() += weight;
            }
            starts_.push_back(slots_.size());
        }
    }

    [[nodiscard]] std::span<const std::uint32_t> slots(std::size_t vertex) const {
        return std::span{slots_}.subspan(starts_[vertex], starts_[vertex + 1] - starts_[vertex]);
    }
    [[nodiscard]] float weight(std::size_t vertex, std::size_t index) const {
        return weights_[starts_[vertex] + index];
    }

private:
    std::vector<std::size_t> starts_{0};
    std::vector<std::uint32_t> slots_;
    std::vector<float> weights_;
};

} // namespace sinew::detail
