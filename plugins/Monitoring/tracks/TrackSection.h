#pragma once

#include <string>
#include <vector>

#include <pixreco/DataFormats/Hits.h>
#include <pixreco/DataFormats/Tracks.h>
#include <pixreco/DataFormats/Vertices.h>
#include <pixreco/conditions/Geometry.h>
#include <pixreco/framework/Histogram.h>

namespace pixreco::monitoring {

/// The part of Monitor that shows tracks, vertices, and distributions against eta and by layer. It gives its owner the
/// optional inputs `tracks` and `vertices`. With neither, it has no histograms. It is filled on the host.
class TrackSection {
 public:
  /// The hits and the geometry are the owner's, which must declare them before this member.
  TrackSection(Analyzer* owner, const Input<Hits>& hits, const Condition<Geometry>& geometry);

  bool connected() const { return tracks_.connected() || vertices_.connected(); }

  /// Call this only if the section is connected, and after checking that the geometry has the hits' modules.
  void fill(const Event& event) const;

  /// It is empty if the section is not connected.
  std::string html() const;

 private:
  /// An axis for a histogram that is left out of the job unless the input is connected.
  template <class T>
  static detail::GivenOrDerived<Axis> with(const Input<T>& input, const Axis& axis);
  detail::GivenOrDerived<Axis> withAnyInput(const Axis& axis) const;
  detail::GivenOrDerived<Axis> layerAxis();

  void fillTracks(const Event& event) const;
  void fillVertices(const Event& event) const;
  void fillHits(const Event& event) const;

  std::string tracksHtml() const;
  std::string verticesHtml() const;
  std::string etaHtml() const;
  std::string layersHtml() const;

  const Input<Hits>& hits_;
  const Condition<Geometry>& geometry_;
  Input<Tracks> tracks_;
  Input<Vertices> vertices_;
  std::vector<std::string> layerNames_;

  Histogram1D trackPt_, trackEta_, trackPhi_, trackTip_, trackZip_, trackChi2_;
  Profile trackTipByPhi_, trackHitsByEta_, trackPtByEta_;
  Histogram1D vertexCount_, vertexZ_, vertexTracks_;
  Profile barrelChargeByEta_, barrelLengthByEta_, diskChargeByEta_;
  Histogram2D layerEta_, layerCharge_;
};

}  // namespace pixreco::monitoring
