#include <cstring>

#include <pixreco/conditions/GeometryTable.h>
#include <pixreco/conditions/StandaloneFiles.h>

#include "Targets.h"
#include "support/Harness.h"
#include "support/PlainReconstruction.h"
#include "support/RandomPixels.h"

namespace pixreco::test {
namespace {

using Seeds = std::vector<std::string>;

Feds someFeds(unsigned seed) {
  return pack(idealDetector().cabling, randomPixels(idealDetector().geometry, seed, 6, 255));
}

/// The input is a run of fragments, each led by a byte for its FED and two for its size.
bool unpack(const std::string& input) {
  RawEvent event;
  for (std::span rest = std::as_bytes(std::span(input)); rest.size() >= 3;) {
    const std::uint32_t fed = phase1::firstFed + std::to_integer<std::uint32_t>(rest[0]);
    const std::size_t claimed = std::to_integer<std::size_t>(rest[1]) + 256 * std::to_integer<std::size_t>(rest[2]);
    const std::size_t size = std::min(claimed, rest.size() - 3);
    if (std::ranges::count(event.fragments().fed(), fed) == 0) event.add(fed, rest.subspan(3, size));
    rest = rest.subspan(3 + size);
  }
  const std::string wrong =
      difference(reconstruct("cpu", idealDetector(), event), plainReconstruction(idealDetector(), event));
  if (!wrong.empty()) throw std::logic_error(wrong);
  return true;
}

Seeds fragmentSeeds() {
  Seeds seeds(8);
  for (unsigned seed = 0; seed < seeds.size(); ++seed) {
    for (const auto& [fed, words] : someFeds(seed)) {
      const std::size_t size = 8 * words.size();
      seeds[seed] += {static_cast<char>(fed - phase1::firstFed), static_cast<char>(size), static_cast<char>(size >> 8)};
      seeds[seed].append(reinterpret_cast<const char*>(words.data()), size);
    }
  }
  return seeds;
}

const std::string& goodFile(std::size_t index) {
  static const auto files = [] {
    const Detector& ideal = idealDetector();
    std::vector<std::string> texts;
    for (const auto& bytes : standalone::encode(ideal.cabling, ideal.gains, ideal.geometry, testBeamSpot))
      texts.emplace_back(reinterpret_cast<const char*>(bytes.data()), bytes.size());
    return texts;
  }();
  return files[index];
}

/// A fuzzer gets nowhere in megabytes, so the input is a list of changes to a good file.
struct Change {
  /// In place of an offset, this makes the word the new size of the file.
  static constexpr std::uint32_t resize = 1U << 31;
  std::uint32_t offset, word;
};

std::string changed(std::string file, const std::string& input) {
  for (std::size_t at = 0; at + sizeof(Change) <= input.size() && file.size() >= 4; at += sizeof(Change)) {
    Change change{};
    std::memcpy(&change, &input[at], sizeof change);
    if (change.offset == Change::resize) {
      file.resize(change.word % (file.size() + 64));
    } else {
      std::memcpy(&file[change.offset % (file.size() - 3)], &change.word, 4);
    }
  }
  return file;
}

/// Changes that change nothing, at the places that matter.
Seeds seedsAt(const std::string& file, const std::vector<std::uint32_t>& offsets) {
  std::vector<Change> changes = {{Change::resize, static_cast<std::uint32_t>(file.size())}};
  for (const std::uint32_t offset : offsets) {
    Change change{offset, 0};
    std::memcpy(&change.word, &file[offset], sizeof change.word);
    changes.push_back(change);
  }
  Seeds seeds;
  for (const Change& change : changes) seeds.emplace_back(reinterpret_cast<const char*>(&change), sizeof change);
  return seeds;
}

/// What a reader accepts must also be safe to use.
template <class Read>
FuzzTarget conditionsFile(std::size_t index, const std::vector<std::uint32_t>& offsets, Read read) {
  return {[=] { return seedsAt(goodFile(index), offsets); },
          [=](const std::string& input) {
            static const Folder folder;
            static const RawEvent event = rawEventOf(someFeds(2));
            static const std::string cabling = folder.write("map", goodFile(0));
            static const std::string feds = folder.write("feds", goodFile(1));
            std::optional<Detector> detector;
            try {
              detector = read(folder.write("file", changed(goodFile(index), input)), cabling, feds);
            } catch (const std::runtime_error&) {
              return false;
            }
            reconstruct("cpu", *detector, event);
            return true;
          }};
}

bool readGeometryText(const std::string& input) {
  static const Folder folder;
  std::optional<Geometry> geometry;
  try {
    geometry = readGeometryTable(folder.write("geometry.csv", input));
  } catch (const std::runtime_error&) {
    return false;
  }
  reconstruct("cpu", *geometry, randomPixels(*geometry, 1, 2, 15));
  return true;
}

Seeds geometrySeeds() {
  return {"module,rows,cols,pitchX,pitchY\n0,8,8,0.01,0.01\n1,16,4,0.0025,0.01\n",
          "\xEF\xBB\xBFTitle\r\n\"module\";rows;cols;pitchX;pitchY;detId;layer;barrel;thickness;x;y;z;shiftX;"
          "chargeWidthY\r\n"
          "0;8;8;0,01;0,01;7;0;1;0,03;1;2;3;0,001;0,002\r\n1;9;9;1e-2;0,01;8;1;0;;;;-5;;\r\n",
          "# module rows cols pitchX pitchY r11 r12 r13 r21 r22 r23 r31 r32 r33\n0 8 8 0.01 0.01 0 1 0 -1 0 0 0 0 1\n"};
}

}  // namespace

FuzzTargets libraryTargets() {
  using Path = const std::string&;
  const Detector& ideal = idealDetector();
  // The seeds point at counts, sizes and first entries. conditions/src/StandaloneLayout.h explains the offsets.
  constexpr std::uint32_t slots = 57600, firstRecord = 20, layers = firstRecord + 112 * phase1::modules + 4 * 890;
  std::vector<std::uint32_t> geometryWords = {layers, layers + 4, layers + 40};
  for (std::uint32_t offset = 0; offset < firstRecord + 112; offset += 4) geometryWords.push_back(offset);
  return {
      {"fragments", {fragmentSeeds, unpack}},
      {"geometry.csv", {geometrySeeds, readGeometryText}},
      {"cablingMap.bin",
       conditionsFile(0, {4, 12 * slots + 4, 16 * slots + 4, 20 * slots + 4, 24 * slots, 25 * slots, 25 * slots + 128},
                      [&](Path file, Path, Path feds) {
                        return Detector{standalone::readCabling(file, feds), ideal.gains, ideal.geometry};
                      })},
      {"fedIds.bin", conditionsFile(1, {0, 4, 8},
                                    [&](Path file, Path map, Path) {
                                      return Detector{standalone::readCabling(map, file), ideal.gains, ideal.geometry};
                                    })},
      {"gain.bin", conditionsFile(2, {8, 12, 16, 24008, 24016, 24024, 24028, 24032, 24036, 24040, 24044, 24048, 24052},
                                  [&](Path file, Path, Path) {
                                    return Detector{ideal.cabling, standalone::readGains(file), ideal.geometry};
                                  })},
      {"cpefast.bin", conditionsFile(3, geometryWords,
                                     [&](Path file, Path, Path) {
                                       return Detector{ideal.cabling, ideal.gains, standalone::readGeometry(file)};
                                     })},
      {"beamspot.bin", conditionsFile(4, {0, 4, 8}, [&](Path file, Path, Path) {
         standalone::readBeamSpot(file);
         return ideal;
       })}};
}

}  // namespace pixreco::test
