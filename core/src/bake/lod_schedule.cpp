#include "bake/lod_schedule.hpp"

#include "baked/archive.hpp"

#include <core/baked/mesh.hpp>

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>

namespace sinew::detail {
namespace {

/// Its errors, made to rise strictly so that no list hides the one before it. Empty without errors.
std::vector<float> risingErrorsOf(const SubmeshData& submesh) {
    if (submesh.lodErrors.size() != submesh.lodIndices.size()) {
        return {};
    }
    std::vector<float> errors = submesh.lodErrors;
    for (std::size_t level = 1; level < errors.size(); ++level) {
        const float above = std::max(1.000001F * errors[level - 1], std::numeric_limits<float>::min());
        errors[level] = std::max(errors[level], above);
    }
    return errors;
}

} // namespace

LodSchedule::LodSchedule(std::span<const MeshData> meshes) {
    std::map<float, std::uint64_t> saved;
    std::uint64_t all = 0;
    for (const MeshData& mesh : meshes) {
        for (const SubmeshData& submesh : mesh.submeshes) {
            const std::vector<float> errors = risingErrorsOf(submesh);
            std::size_t finer = submesh.indices.size();
            all += errors.empty() ? 0 : finer;
            for (std::size_t level = 0; level < errors.size(); ++level) {
                saved[errors[level]] += finer - submesh.lodIndices[level].size();
                finer = submesh.lodIndices[level].size();
            }
        }
    }
    std::uint64_t left = all;
    for (const auto& [error, indices] : saved) {
        left -= indices;
        const auto share = static_cast<float>(static_cast<double>(left) / static_cast<double>(all));
        shares_.emplace_back(error, std::min(share, std::nextafter(1.0F, 0.0F)));
    }
}

std::vector<std::byte> LodSchedule::sectionOf(const MeshData& mesh) const {
    Writer writer;
    bool hasErrors = false;
    for (const SubmeshData& submesh : mesh.submeshes) {
        std::vector<LevelError> levels;
        for (const float error : risingErrorsOf(submesh)) {
            const auto share = std::ranges::lower_bound(shares_, error, {}, &std::pair<float, float>::first);
            levels.push_back({submesh.lodErrors[levels.size()], share->second});
            hasErrors = true;
        }
        writer(std::span<const LevelError>{levels});
    }
    return hasErrors ? writer.take() : std::vector<std::byte>{};
}

} // namespace sinew::detail
