#pragma once

namespace pixreco {

/// A uniform field along z. In a positive one, positive particles turn clockwise.
struct MagneticField {
  /// The field inside CMS's pixel detector.
  static constexpr double cmsTesla = 3.811202;

  double tesla = cmsTesla;

  /// The transverse momentum of a particle for each cm of its radius, in GeV, with the sign of the field.
  double gevPerCm() const { return 0.00299792458 * tesla; }
};

}  // namespace pixreco
