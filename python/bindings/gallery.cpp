#include <pybind11/stl/filesystem.h>

#include "convert.hpp"

namespace lglg::bindings {
namespace {

/// Calls a Python learner from a thread that has released the GIL.
Learner learner_of(py::handle function) {
  return [function](View<const float, 2> features, const std::vector<std::string>& people) {
    const py::gil_scoped_acquire gil;
    // A traceback can outlive this call, so Python may not borrow the features.
    const py::array_t<float> copy(features.shape(), features.data());
    try {
      return function(copy, people).cast<Model>();
    } catch (const py::error_already_set& error) {
      if (!error.matches(py::module_::import("lglg.errors").attr("InputError"))) throw;
      throw InputError(py::str(error.value()));
    }
  };
}

void bind_results(py::module_& module) {
  py::class_<Match>(module, "Match")
      .def_readonly("person", &Match::person)
      .def_readonly("evidence", &Match::evidence)
      .def_readonly("threshold", &Match::threshold)
      .def_property_readonly("candidates", [](const Match& match) {
        py::list pairs;
        for (const auto& [person, score] : match.candidates) {
          pairs.append(py::make_tuple(person, score));
        }
        return pairs;
      });
  module.def("agreement", agreement, WithoutGil());
  module.def(
      "verify",
      [](const Face& a, const Face& b, double false_accept_rate) {
        const auto [same, evidence, threshold] = verify(a, b, false_accept_rate);
        return std::tuple(same, evidence, threshold);
      },
      WithoutGil());
}

}  // namespace

void bind_gallery(py::module_& module) {
  bind_results(module);
  module.attr("DEFAULT_FALSE_ACCEPT_RATE") = kDefaultFalseAcceptRate;

  py::class_<Settings>(module, "Settings")
      .def(py::init<>())
      .def_readwrite("false_accept_rate", &Settings::false_accept_rate)
      .def_readwrite("threshold_offset", &Settings::threshold_offset)
      .def_readwrite("crops", &Settings::crops)
      .def_readwrite("network", &Settings::network);

  constexpr auto kCopy = py::return_value_policy::copy;
  py::class_<Gallery>(module, "Gallery")
      .def(py::init<const Method&, const Settings&>())
      .def("copy", [](const Gallery& gallery) { return gallery; })
      .def_static("load", &Gallery::load, WithoutGil())
      .def("save", &Gallery::save, WithoutGil())
      .def("to_bytes", [](const Gallery& gallery) { return py::bytes(gallery.to_bytes()); })
      .def_static("from_bytes", &Gallery::from_bytes, WithoutGil())
      .def("with_method", &Gallery::with_method, WithoutGil())
      .def("check", &Gallery::check, WithoutGil())
      .def("method", &Gallery::method, kCopy)
      .def("settings", &Gallery::settings, kCopy)
      .def("configure", &Gallery::configure)
      .def("people", &Gallery::people)
      .def("face_counts", &Gallery::face_counts)
      .def("size", &Gallery::size)
      .def("threshold", &Gallery::threshold)
      .def("calibrate", &Gallery::calibrate)
      .def("identify",
           py::overload_cast<const std::vector<Face>&, size_t, const Threads&>(&Gallery::identify,
                                                                               py::const_),
           WithoutGil())
      .def("scores", &Gallery::scores, WithoutGil());

  py::class_<Gallery::Edit>(module, "Edit")
      .def(py::init<const Gallery&>())
      .def("enroll", &Gallery::Edit::enroll)
      .def("train", &Gallery::Edit::train)
      .def("remove", &Gallery::Edit::remove)
      .def("refit", &Gallery::Edit::refit)
      .def("finish", [](Gallery::Edit& edit, const Threads& threads, const py::function& learner) {
        const py::gil_scoped_release release;
        return edit.finish(threads, learner_of(learner));
      });
}

}  // namespace lglg::bindings
