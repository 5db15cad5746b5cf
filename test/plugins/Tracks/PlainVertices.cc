// The vertex finder with its default options, by comparing every track with every other.
#include <algorithm>
#include <cmath>
#include <map>

#include "PlainTracking.h"

namespace pixreco::test {
namespace {

struct PlainVertex {
  std::vector<std::uint32_t> rows;
  double z = 0, weight = 0, chi2 = 0;
};

class BruteForceVertexer {
 public:
  explicit BruteForceVertexer(const std::vector<Tracks::Row>& tracks) : tracks_(tracks) {}

  FoundVertices run() const {
    std::vector<PlainVertex> vertices;
    for (const auto& [root, rows] : clusters()) {
      for (const std::vector<std::uint32_t>& side : split(fit(rows, 50))) {
        const PlainVertex vertex = fit(side, 5000);
        if (!vertex.rows.empty()) vertices.push_back(vertex);
      }
    }
    std::ranges::sort(vertices, {},
                      [&](const PlainVertex& vertex) { return std::pair(-sumPt2(vertex), vertex.rows[0]); });

    FoundVertices found{.vertexOfTrack = std::vector<std::int32_t>(tracks_.size(), -1)};
    for (const PlainVertex& vertex : vertices) {
      const auto count = static_cast<std::uint32_t>(vertex.rows.size());
      for (const std::uint32_t row : vertex.rows) found.vertexOfTrack[row] = found.vertices.size();
      found.vertices.push_back({static_cast<float>(vertex.z), static_cast<float>(vertex.weight),
                                static_cast<float>(vertex.chi2), static_cast<std::int32_t>(count) - 1, count,
                                sumPt2(vertex)});
    }
    return found;
  }

 private:
  float z(std::uint32_t row) const { return tracks_[row].zip; }
  float variance(std::uint32_t row) const { return tracks_[row].covZipZip; }

  bool near(std::uint32_t a, std::uint32_t b) const {
    const float distance = std::abs(z(a) - z(b));
    return a != b && distance <= 0.07F && distance * distance <= 9 * (variance(a) + variance(b));
  }

  std::map<std::uint32_t, std::vector<std::uint32_t>> clusters() const {
    std::vector<std::uint32_t> rows;
    for (std::uint32_t row = 0; row < tracks_.size(); ++row) {
      if (tracks_[row].nHits >= 4 && tracks_[row].pt >= 0.5F) rows.push_back(row);
    }
    std::vector<int> density(tracks_.size());
    for (const std::uint32_t row : rows) {
      if (variance(row) > 0.01F * 0.01F) continue;
      for (const std::uint32_t other : rows) density[row] += near(row, other) ? 1 : 0;
    }
    const auto rank = [&](std::uint32_t row) { return std::tuple(-density[row], z(row), row); };
    std::map<std::uint32_t, std::uint32_t> parent;
    for (const std::uint32_t row : rows) {
      for (const std::uint32_t other : rows) {
        if (!near(row, other) || rank(row) < rank(other)) continue;
        if (!parent.contains(row) || std::abs(z(other) - z(row)) < std::abs(z(parent[row]) - z(row)))
          parent[row] = other;
      }
    }
    std::map<std::uint32_t, std::vector<std::uint32_t>> byRoot;
    for (const std::uint32_t row : rows) {
      std::uint32_t root = row;
      while (parent.contains(root)) root = parent[root];
      if (density[root] >= 2) byRoot[root].push_back(row);
    }
    return byRoot;
  }

  PlainVertex fit(const std::vector<std::uint32_t>& rows, double maxChi2) const {
    PlainVertex vertex;
    for (const std::uint32_t row : rows) {
      vertex.weight += 1.0 / variance(row);
      vertex.z += 1.0 / variance(row) * z(row);
    }
    vertex.z /= vertex.weight;
    for (const std::uint32_t row : rows) {
      const double chi2 = (z(row) - vertex.z) * (z(row) - vertex.z) / variance(row);
      if (chi2 > maxChi2) continue;
      vertex.chi2 += chi2;
      vertex.rows.push_back(row);
    }
    if (vertex.rows.size() > 1 && vertex.chi2 > 0) vertex.weight *= (vertex.rows.size() - 1) / vertex.chi2;
    return vertex;
  }

  std::pair<double, double> meanAndWeight(const std::vector<std::uint32_t>& rows) const {
    double weight = 0;
    for (const std::uint32_t row : rows) weight += 1.0 / variance(row);
    return {fit(rows, 1e300).z, weight};
  }

  std::vector<std::vector<std::uint32_t>> split(const PlainVertex& vertex) const {
    const double ndof = static_cast<double>(vertex.rows.size()) - 1;
    if (ndof < 4 || vertex.chi2 < 9 * ndof) return {vertex.rows};
    std::vector<std::vector<std::uint32_t>> sides(2);
    for (const std::uint32_t row : vertex.rows) sides[z(row) < vertex.z ? 0 : 1].push_back(row);
    bool apart = false;
    for (int round = 0; round < 20; ++round) {
      if (sides[0].empty() || sides[1].empty()) return {vertex.rows};
      const auto [low, lowWeight] = meanAndWeight(sides[0]);
      const auto [high, highWeight] = meanAndWeight(sides[1]);
      apart = (high - low) * (high - low) >= 4 * (1 / lowWeight + 1 / highWeight);
      std::vector<std::vector<std::uint32_t>> next(2);
      for (const std::uint32_t row : vertex.rows)
        next[std::abs(z(row) - low) < std::abs(z(row) - high) ? 0 : 1].push_back(row);
      if (next == sides) break;
      sides = next;
    }
    if (apart) return sides;
    return {vertex.rows};
  }

  float sumPt2(const PlainVertex& vertex) const {
    double sum = 0;
    for (const std::uint32_t row : vertex.rows) sum += static_cast<double>(tracks_[row].pt) * tracks_[row].pt;
    return static_cast<float>(sum);
  }

  const std::vector<Tracks::Row>& tracks_;
};

}  // namespace

FoundVertices plainVertices(const std::vector<Tracks::Row>& tracks) { return BruteForceVertexer(tracks).run(); }

}  // namespace pixreco::test
