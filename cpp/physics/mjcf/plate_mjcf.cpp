#include "physics/mjcf/plate_mjcf.h"

#include <vector>

#include "physics/mjcf/prop_mjcf.h"

namespace thew::physics {
namespace {

// A lame's own inertia is too small for a firm stop.
constexpr double kHingeArmature = 2e-4;  ///< kg·m².
constexpr double kHingeDamping = 0.01;
constexpr double kLooseDamping = 0.004;
constexpr double kSlideArmature = 0.02;  ///< kg.
constexpr double kSlideDamping = 5.0;
constexpr double kLeatherLag = 0.003;  ///< s: its damping over its stiffness.

std::string PartName(const Model::Tree& tree, int part) {
  const int links = tree.skeleton->link_count();
  return tree.name + "/" +
         (part < links ? tree.skeleton->links[part].name : tree.plating->plates[part - links].name);
}

std::string AxisName(const Model::Tree& tree, int axis) {
  return tree.name + "/" + tree.skeleton->axes[axis].name;
}

// A dent's direction and depth go with its geom, so that a viewer can draw any other depth.
void WriteFacets(Xml& xml, const Model& model, int index, const Plate& plate) {
  const Material& material = plate.material;
  for (int k = 0; k < std::ssize(plate.facets); ++k) {
    const Vec3 inward = -plate.facets[k].Area().normalized();
    const double dent = model.trees[index].plate_state->dents[plate.first_facet + k];
    xml.Open("geom").Set("class", "plate");
    xml.Set("mesh", InnerName("facet", index, plate.first_facet + k));
    xml.Numbers("pos", Vec3(dent * inward)).Numbers("user", inward, dent);
    xml.Numbers("friction", material.friction, 0.0, 0.0);
    xml.Numbers("rgba", material.red, material.green, material.blue, 1.0).End();
  }
}

void OpenPlate(Xml& xml, const Model& model, int index, const Plate& plate) {
  xml.Open("body").Set("name", model.trees[index].name + "/" + plate.name).Children();
  WriteFacets(xml, model, index, plate);
}

// NOLINTNEXTLINE(misc-no-recursion): a plate's parent comes before it.
void WritePlatesOn(Xml& xml, const Model& model, int index, int link, int parent) {
  const Model::Tree& tree = model.trees[index];
  for (int i = 0; i < tree.plating->plate_count(); ++i) {
    const Plate& plate = tree.plating->plates[i];
    if (plate.link != link || plate.parent != parent || tree.plate_state->FindLoose(i) != nullptr)
      continue;
    OpenPlate(xml, model, index, plate);
    // The mass of one that is fixed is in its link's.
    if (plate.moves) WriteInertial(xml, plate.mass);
    for (int k = 0; k < std::ssize(plate.rivets); ++k) {
      const Rivet& rivet = plate.rivets[k];
      xml.Open("joint").Set("name", InnerName("rivet", index, plate.first_rivet + k));
      xml.Set("class", "plate").Set("type", rivet.slides ? "slide" : "hinge");
      xml.Numbers("pos", rivet.pivot).Numbers("axis", rivet.axis);
      xml.Numbers("armature", rivet.slides ? kSlideArmature : kHingeArmature);
      xml.Numbers("damping", rivet.slides ? kSlideDamping : kHingeDamping);
      xml.Numbers("range", rivet.lower, rivet.upper).End();
    }
    WritePlatesOn(xml, model, index, link, i);
    xml.Close("body");
  }
}

void WriteCouplings(Xml& xml, const Model::Tree& tree, int index) {
  std::vector<bool> worn;
  xml.Open("equality").Children();
  for (int i = 0; i < tree.plating->plate_count(); ++i) {
    for (const Rivet& rivet : tree.plating->plates[i].rivets) {
      const std::string name = InnerName("rivet", index, static_cast<int>(worn.size()));
      worn.push_back(tree.plate_state->FindLoose(i) == nullptr);
      if (!worn.back() || !tree.plating->coupled || rivet.follows < 0) continue;
      xml.Open("joint").Set("class", "tie").Set("joint1", name);
      xml.Set("joint2", AxisName(tree, rivet.follows));
      xml.Numbers("polycoef", 0.0, rivet.ratio, 0.0, 0.0, 0.0).End();
    }
  }
  xml.Close("equality");
  xml.Open("tendon").Children();
  for (const Leather& leather : tree.plating->leathers) {
    if (!std::ranges::all_of(leather.rivets, [&](const auto& term) { return worn[term.first]; }))
      continue;
    xml.Open("fixed").Set("class", "plate").Numbers("range", leather.lower, leather.upper);
    xml.Numbers("stiffness", leather.stiffness);
    xml.Numbers("damping", kLeatherLag * leather.stiffness).Children();
    for (const auto& [rivet, share] : leather.rivets)
      xml.Open("joint").Set("joint", InnerName("rivet", index, rivet)).Numbers("coef", share).End();
    if (leather.share != 0.0) {
      xml.Open("joint").Set("joint", AxisName(tree, leather.axis));
      xml.Numbers("coef", leather.share).End();
    }
    xml.Close("fixed");
  }
  xml.Close("tendon");
}

void WriteExclusions(Xml& xml, const Model::Tree& tree) {
  const auto exclude = [&](int first, int second) {
    xml.Open("exclude").Set("body1", PartName(tree, first));
    xml.Set("body2", PartName(tree, second)).End();
  };
  const int links = tree.skeleton->link_count();
  xml.Open("contact").Children();
  for (int second = 1; second < links; ++second) {
    for (int first = 0; first < second; ++first) {
      if (tree.skeleton->AreJoined(first, second)) exclude(first, second);
    }
  }
  const auto is_sound = [&](int part) {
    return part < links || (tree.plate_state->FindLoose(part - links) == nullptr &&
                            !tree.plate_state->IsDented(tree.plating->plates[part - links]));
  };
  if (HasPlates(tree)) {
    for (const auto& [first, second] : tree.plating->clear) {
      if (is_sound(first) && is_sound(second)) exclude(first, second);
    }
  }
  xml.Close("contact");
}

}  // namespace

void WriteInertial(Xml& xml, const Mass& mass) {
  const Mat3& i = mass.inertia;
  xml.Open("inertial").Numbers("pos", mass.com).Numbers("mass", mass.mass);
  xml.Numbers("fullinertia", Vec3(i.diagonal()), i(0, 1), i(0, 2), i(1, 2)).End();
}

void WritePlateAssets(Xml& xml, const Model& model) {
  if (!HasPlates(model)) return;
  xml.Literal(R"(<option><flag filterparent="disable"/></option>
<default><default class="plate">
<geom type="mesh" material="/steel" condim="3" solref="0.005 1" solimp="0.95 0.99 0.001"/>
<joint solreflimit="0.005 1" solimplimit="0.99 0.999 0.001"/>
<tendon solreflimit="0.005 1" solimplimit="0.99 0.999 0.001"/>
</default></default>
<asset>
<material name="/steel" specular="0.9" shininess="0.25"/>
)");
  for (int index = 0; index < std::ssize(model.trees); ++index) {
    if (!HasPlates(model.trees[index])) continue;
    for (const Plate& plate : model.trees[index].plating->plates) {
      for (int k = 0; k < std::ssize(plate.facets); ++k) {
        const Vec3 inward = -plate.thickness * plate.facets[k].Area().normalized();
        std::vector<double> numbers;
        for (const Vec3& corner : plate.facets[k].corners) {
          for (const Vec3& vertex : {corner, Vec3(corner + inward)})
            numbers.insert(numbers.end(), vertex.begin(), vertex.end());
        }
        xml.Open("mesh").Set("name", InnerName("facet", index, plate.first_facet + k));
        xml.Set("inertia", "convex").Numbers("vertex", numbers).End();
      }
    }
  }
  xml.Close("asset");
}

void WriteWornPlates(Xml& xml, const Model& model, int tree, int link) {
  if (HasPlates(model.trees[tree])) WritePlatesOn(xml, model, tree, link, Rivet::kNone);
}

void WriteLoosePlates(Xml& xml, const Model& model, int tree) {
  if (!HasPlates(model.trees[tree])) return;
  for (const LoosePlate& loose : model.trees[tree].plate_state->loose) {
    const Plate& plate = model.trees[tree].plating->plates[loose.plate];
    OpenPlate(xml, model, tree, plate);
    WriteInertial(xml, plate.mass);
    // A sliver that is squeezed out from under a body would otherwise spin until it blew up.
    xml.Open("joint").Set("type", "free").Numbers("armature", kHingeArmature);
    xml.Numbers("damping", kLooseDamping).End();
    xml.Close("body");
  }
}

void WriteFastenings(Xml& xml, const Model& model) {
  if (!HasPlates(model)) return;
  for (int index = 0; index < std::ssize(model.trees); ++index) {
    WriteExclusions(xml, model.trees[index]);
    if (HasPlates(model.trees[index])) WriteCouplings(xml, model.trees[index], index);
  }
}

}  // namespace thew::physics
