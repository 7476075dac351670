#include "convert.hpp"

namespace lglg::bindings {
namespace {

template <class Real>
void bind_functions(py::module_& module) {
  module.def("logm", spd::logm<Real>, WithoutGil());
  module.def("sqrtm", spd::sqrtm<Real>, WithoutGil());
  module.def("expm", spd::expm<Real>, WithoutGil());
  module.def("embed_gaussian", spd::embed_gaussian<Real>, WithoutGil());
  module.def("pairwise_distance", spd::pairwise_distance<Real>, WithoutGil());
}

}  // namespace

void bind_spd(py::module_& module) {
  py::enum_<spd::Solver>(module, "Solver")
      .value("auto", spd::Solver::automatic)
      .value("eigen", spd::Solver::eigen);
  py::enum_<spd::Metric>(module, "Metric")
      .value("riemann", spd::Metric::riemann)
      .value("logeuclid", spd::Metric::logeuclid);
  bind_functions<float>(module);
  bind_functions<double>(module);
}

}  // namespace lglg::bindings
