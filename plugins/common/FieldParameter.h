#pragma once

#include <pixreco/conditions/MagneticField.h>
#include <pixreco/framework/Module.h>

namespace pixreco {

/// As a member of a conditions source, this gives it the parameter `field` and has it provide the MagneticField.
class FieldParameter {
 public:
  explicit FieldParameter(ConditionsSource* owner)
      : tesla_(owner, "field", MagneticField::cmsTesla, "The magnetic field along z, in tesla", between(-100, 100)),
        field_(owner, [this](const JobInfo& /*job*/) { return load(); }) {}

 private:
  /// This runs only if a module needs the field, so a job without tracks may set it to zero.
  MagneticField load() const {
    if (*tesla_ == 0) tesla_.fail("tracks cannot be measured without a field");
    return {*tesla_};
  }

  Parameter<double> tesla_;
  Provides<MagneticField> field_;
};

}  // namespace pixreco
