#include "physics/mjcf/model_mjcf.h"

#include <cstdint>

#include "physics/mjcf/plate_mjcf.h"
#include "physics/mjcf/prop_mjcf.h"
#include "physics/mjcf/xml.h"
#include "physics/terrain/scenery.h"

namespace thew::physics {
namespace {

std::string NameOf(const Model::Tree& tree, const std::string& part) {
  return tree.name + "/" + part;
}

std::string JointNameOf(const Model::Tree& tree, const Link& link, const Axis& axis) {
  return NameOf(tree, link.ball ? link.name + "_ball" : axis.name);
}

void WriteSettings(Xml& xml, const Model& model) {
  xml.Literal("<compiler angle=\"radian\" inertiafromgeom=\"false\"/>\n");
  // Elliptic cones with stiff friction keep a loaded foot from creeping.
  xml.Open("option").Numbers("timestep", model.step).Numbers("gravity", 0.0, 0.0, -model.gravity);
  xml.Set("integrator", "Euler").Set("cone", "elliptic").Set("impratio", "100");
  xml.Numbers("density", model.weather.mean.density).Numbers("wind", model.weather.mean.wind);
  xml.Set("fricmix", "min").Set("tolerance", "1e-8").Children();
  xml.Literal("<flag autoreset=\"disable\"/>\n</option>\n");
  const auto bytes = static_cast<std::int64_t>(model.contact_memory * 1024.0 * 1024.0);
  xml.Open("size").Set("memory", std::to_string(bytes)).End();
  // Flesh flattens where it presses, so round shapes resist rolling and spinning; without that a
  // limp head never comes to rest. Their friction is the lesser of their own and the ground's.
  // A box is a sole. Its lower priority gives it the ground's friction, and three rows a contact.
  xml.Open("default").Children();
  xml.Open("geom").Set("contype", std::to_string(1 | kCharacterBit));
  xml.Literal(R"( priority="1" condim="6" friction="0.6 0.015 0.012" solref="0.012 1"/>
<joint solreflimit="0.01 1" solimplimit="0.95 0.99 0.01"/>
<default class="box"><geom type="box" priority="0" condim="3"/></default>
<default class="prop"><geom solref="0.005 1" solimp="0.92 0.999 0.001"/></default>
<default class="tie"><equality solref="0.005 1" solimp="0.998 0.998 0.001"/></default>
<default class="scenery">)");
  xml.Open("geom").Set("contype", std::to_string(1 | kTerrainBit));
  xml.Literal(R"( condim="3" conaffinity="0"/></default>
</default>
<statistic extent="4" center="0 0 1"/>
<visual>
<headlight ambient="0.38 0.38 0.4" diffuse="0.28 0.28 0.28" specular="0 0 0"/>
<map shadowclip="2" haze="0.2"/>
<rgba haze="0.8 0.85 0.9 1"/>
</visual>
)");
}

void WriteShape(Xml& xml, const Shape& shape, bool aerofoil) {
  xml.Open("geom");
  // One shape with a fluid model of its own, and no drag in that, turns off the link's usual drag.
  if (aerofoil && shape.kind == Shape::Kind::kCapsule)
    xml.Set("fluidshape", "ellipsoid").Set("fluidcoef", "0 0 0 0 0");
  if (shape.kind == Shape::Kind::kBox) {
    xml.Set("class", "box").Numbers("pos", Vec3(0.5 * (shape.from + shape.to)));
    xml.Numbers("size", Vec3(0.5 * (shape.to - shape.from)));
  } else if ((shape.to - shape.from).norm() < 1e-4) {
    xml.Set("type", "sphere").Numbers("pos", shape.from).Numbers("size", shape.radius);
  } else {
    xml.Set("type", "capsule").Numbers("fromto", shape.from, shape.to);
    xml.Numbers("size", shape.radius);
  }
  xml.Numbers("rgba", shape.colour, 1.0).End();
}

void WriteJoint(Xml& xml, const Model::Tree& tree, const Link& link) {
  if (link.parent < 0) xml.Open("freejoint").Set("name", NameOf(tree, "root")).End();
  for (int i = 0; i < (link.ball ? 1 : link.axis_count); ++i) {
    const Axis& axis = tree.skeleton->axes[link.first_axis + i];
    xml.Open("joint").Set("name", JointNameOf(tree, link, axis));
    if (link.ball) {
      xml.Set("type", "ball").Numbers("range", 0.0, link.ball_limit);
    } else {
      xml.Numbers("axis", axis.direction).Numbers("range", axis.lower, axis.upper);
    }
    // The engine sets each axis' damping after compiling, because a ball takes only one here.
    xml.Numbers("damping", axis.damping).Numbers("armature", axis.armature).End();
  }
}

void WriteTree(Xml& xml, const Model& model, int index) {
  const Model::Tree& tree = model.trees[index];
  const std::vector<Mass> burdens = tree.plating != nullptr
                                        ? tree.plating->Burdens(*tree.plate_state, tree.fused)
                                        : std::vector<Mass>{};
  const std::vector<Link>& links = tree.skeleton->links;
  int open = -1;
  const auto close_up_to = [&](int ancestor) {
    for (; open != ancestor; open = links[open].parent) xml.Close("body");
  };
  for (int i = 0; i < tree.skeleton->link_count(); ++i) {
    const Link& link = links[i];
    close_up_to(link.parent);
    open = i;
    xml.Open("body").Set("name", NameOf(tree, link.name)).Numbers("pos", link.offset);
    xml.Numbers("quat", link.rotation).Children();
    if (burdens.empty() || burdens[i].mass == 0.0) {
      xml.Open("inertial").Numbers("pos", link.com).Numbers("mass", link.mass);
      xml.Numbers("diaginertia", link.inertia).End();
    } else {
      WriteInertial(xml, Mass{link.mass, link.com, link.inertia.asDiagonal()} += burdens[i]);
    }
    WriteJoint(xml, tree, link);
    for (const Shape& shape : link.shapes) WriteShape(xml, shape, link.aerofoil);
    WriteWornPlates(xml, model, index, i);
  }
  close_up_to(-1);
  WriteLoosePlates(xml, model, index);
}

/// One motor on each axis and none on the root, so that a torque can only act across a joint.
void WriteMotors(Xml& xml, const Model::Tree& tree) {
  for (const Link& link : tree.skeleton->links) {
    for (int i = 0; i < link.axis_count; ++i) {
      const Axis& axis = tree.skeleton->axes[link.first_axis + i];
      xml.Open("motor").Set("name", NameOf(tree, axis.name));
      xml.Set("joint", JointNameOf(tree, link, axis));
      if (link.ball) xml.Numbers("gear", axis.direction);
      xml.End();
    }
  }
}

}  // namespace

std::string WriteMjcf(const Model& model) {
  Xml xml;
  xml.Open("mujoco").Set("model", "thew").Children();
  WriteSettings(xml, model);
  WriteAssets(xml, *model.terrain);
  WritePropAssets(xml, model);
  WritePlateAssets(xml, model);
  xml.Open("worldbody").Children();
  WriteFixedScenery(xml, *model.terrain);
  for (int i = 0; i < std::ssize(model.trees); ++i) WriteTree(xml, model, i);
  WriteMovingScenery(xml, *model.terrain);
  WriteProps(xml, model);
  xml.Close("worldbody");
  WriteTies(xml, model);
  WriteFastenings(xml, model);
  xml.Open("actuator").Children();
  for (const Model::Tree& tree : model.trees) WriteMotors(xml, tree);
  xml.Close("actuator");
  xml.Close("mujoco");
  return xml.text();
}

}  // namespace thew::physics
