#include "physics/mjcf/prop_mjcf.h"

#include <algorithm>
#include <array>
#include <vector>

#include "physics/mjcf/plate_mjcf.h"

namespace thew::physics {
namespace {

using Mobility = Rigid::Mobility;

constexpr int kMostClans = 20;
constexpr double kHalfHinge = 0.1;  ///< m from a hinge's anchor to each of its two pins.
/// The engine gives it far more. This only has to make a contact with it as firm as with a wall.
constexpr double kKinematicMass = 1e3;
constexpr double kTriggerOpacity = 0.2;

/// Props that collide with the same things. Each takes one bit of the collision masks.
struct Clan {
  std::string layer;
  std::vector<std::string> ignores;
  bool yields = true;

  explicit Clan(const Rigid& rigid)
      : layer(rigid.layer), ignores(rigid.ignores), yields(rigid.mobility == Mobility::kDynamic) {}
  [[nodiscard]] bool Heeds(const std::string& other) const {
    return std::ranges::find(ignores, other) == ignores.end();
  }
  bool operator==(const Clan&) const = default;
};

std::vector<Clan> ClansOf(const Model& model) {
  std::vector<Clan> clans;
  for (const Model::Prop& prop : model.props) {
    const Clan clan(*prop.rigid);
    if (std::ranges::find(clans, clan) == clans.end()) clans.push_back(clan);
  }
  Require(clans.size() <= kMostClans, "props may have at most ", kMostClans,
          " different combinations of layer, ignores and motion, not ", clans.size());
  return clans;
}

/// MuJoCo's contype and conaffinity.
std::array<int, 2> MasksOf(const Rigid& rigid, const std::vector<Clan>& clans) {
  if (rigid.mobility == Mobility::kTrigger) return {0, 0};
  const Clan own(rigid);
  std::array<int, 2> masks{};
  int bit = kAttachedBit;
  for (const Clan& other : clans) {
    bit >>= 1;
    if (other == own) masks[0] = bit;
    const bool meet = own.Heeds(other.layer) && other.Heeds(own.layer);
    if (meet && (own.yields || other.yields)) masks[1] |= bit;
  }
  if (own.Heeds("characters")) masks[1] |= kCharacterBit;
  if (own.Heeds("terrain") && own.yields) masks[1] |= kTerrainBit;
  if (own.Heeds("props")) masks[1] |= kAttachedBit;
  return masks;
}

void WriteHulls(Xml& xml, const Rigid& rigid, std::size_t index) {
  for (int k = 0; k < std::ssize(rigid.pieces); ++k) {
    if (rigid.pieces[k].kind != Piece::Kind::kConvex) continue;
    std::vector<double> numbers;
    for (const Vec3& vertex : rigid.pieces[k].vertices) {
      numbers.insert(numbers.end(), vertex.begin(), vertex.end());
    }
    xml.Open("mesh").Set("name", InnerName("hull", index, k)).Set("inertia", "convex");
    xml.Numbers("vertex", numbers).End();
  }
}

Xml& OpenPiece(Xml& xml, const Rigid& rigid, std::size_t index, int k, const Vec3& origin) {
  static constexpr auto kTypes = std::to_array({"sphere", "box", "capsule", "cylinder", "mesh"});
  const Piece& piece = rigid.pieces[k];
  xml.Open("geom").Set("type", kTypes[static_cast<int>(piece.kind)]);
  xml.Numbers("pos", Vec3(piece.position - origin)).Numbers("quat", piece.rotation);
  if (piece.kind == Piece::Kind::kConvex) return xml.Set("mesh", InnerName("hull", index, k));
  return xml.Numbers("size", piece.size);
}

/// The sites of the ties that end on a prop, whose body is at `centre`, or on the world.
void WriteSites(Xml& xml, const Model& model, int prop, const Vec3& centre, const Quat& rotation) {
  for (std::size_t i = 0; i < model.ties.size(); ++i) {
    const Tie& tie = model.ties[i];
    for (const int end : {0, 1}) {
      if (tie.props[end] != prop) continue;
      const auto site = [&](const char* kind, double along) {
        const Vec3 place = tie.anchors[end] + along * tie.axis;
        xml.Open("site").Set("name", InnerName(kind, i, end)).Set("group", "5");
        xml.Numbers("pos", Vec3(rotation.conjugate() * (place - centre)));
        xml.Numbers("quat", rotation.conjugate()).End();
      };
      site("end", 0.0);
      if (tie.kind != Tie::Kind::kHinge) continue;
      site("top", kHalfHinge);
      site("bottom", -kHalfHinge);
    }
  }
}

void WriteInertia(Xml& xml, const Rigid& rigid) {
  xml.Open("inertial").Set("pos", "0 0 0");
  if (rigid.mobility == Mobility::kDynamic) {
    const Mat3& i = rigid.inertia;
    xml.Numbers("mass", rigid.mass)
        .Numbers("fullinertia", Vec3(i.diagonal()), i(0, 1), i(0, 2), i(1, 2));
  } else {
    xml.Numbers("mass", kKinematicMass);
    xml.Numbers("diaginertia", Vec3(Vec3::Constant(kKinematicMass)));
  }
  xml.End();
}

void WriteProp(Xml& xml, const Model& model, int index, const std::array<int, 2>& masks) {
  const Model::Prop& prop = model.props[index];
  const Rigid& rigid = *prop.rigid;
  const Vec3 centre = rigid.origin + rigid.rotation * rigid.com;
  xml.Open("body").Set("name", prop.name).Numbers("pos", centre).Numbers("quat", rigid.rotation);
  if (rigid.dof_count > 0) {
    xml.Numbers("gravcomp", rigid.mobility == Mobility::kDynamic ? 1.0 - rigid.gravity_scale : 1.0);
  }
  xml.Children();
  if (rigid.dof_count > 0) {
    WriteInertia(xml, rigid);
    xml.Open("freejoint").Set("align", "false").End();
  }
  for (int k = 0; k < std::ssize(rigid.pieces); ++k) {
    const Material& material = rigid.pieces[k].material;
    const double rolling = material.rolling_resistance;
    OpenPiece(xml, rigid, index, k, rigid.com).Set("class", "prop");
    xml.Set("contype", std::to_string(masks[0])).Set("conaffinity", std::to_string(masks[1]));
    xml.Set("condim", rolling > 0.0 ? "6" : "3");
    xml.Numbers("friction", material.friction, rolling, rolling);
    xml.Numbers("rgba", material.red, material.green, material.blue,
                rigid.mobility == Mobility::kTrigger ? kTriggerOpacity : 1.0);
    xml.End();
  }
  WriteSites(xml, model, index, centre, rigid.rotation);
  xml.Close("body");
}

void WriteLine(Xml& xml, const Tie& tie, std::size_t index) {
  xml.Open("spatial").Set("name", InnerName("line", index)).Set("group", "5");
  if (tie.kind == Tie::Kind::kRope) {
    xml.Set("limited", "true").Numbers("range", 0.0, tie.length);
    xml.Set("solreflimit", "0.005 1").Set("solimplimit", "0.99 0.99 0.001");
  } else if (tie.kind == Tie::Kind::kSpring) {
    xml.Numbers("stiffness", tie.stiffness).Numbers("damping", tie.damping);
    xml.Numbers("springlength", tie.length);
  }
  xml.Children();
  for (const int end : {0, 1}) xml.Open("site").Set("site", InnerName("end", index, end)).End();
  xml.Close("spatial");
}

void WriteEquality(Xml& xml, const Tie& tie, std::size_t index) {
  const auto between = [&](const char* element, int part, const char* sites) {
    xml.Open(element).Set("class", "tie").Set("name", InnerName("tie", index, part));
    xml.Set("site1", InnerName(sites, index, 0)).Set("site2", InnerName(sites, index, 1)).End();
  };
  if (tie.kind == Tie::Kind::kRod) {
    xml.Open("tendon").Set("class", "tie").Set("name", InnerName("tie", index));
    xml.Set("tendon1", InnerName("line", index));
    xml.Numbers("polycoef", tie.length - (tie.anchors[1] - tie.anchors[0]).norm(), 0.0, 0.0, 0.0,
                0.0);
    xml.End();
  } else if (tie.kind == Tie::Kind::kHinge) {
    between("connect", 0, "top");
    between("connect", 1, "bottom");
  } else if (!tie.is_line()) {
    between(tie.kind == Tie::Kind::kBall ? "connect" : "weld", 0, "end");
  }
}

void WriteHands(Xml& xml, const Model& model, const std::string& any_prop) {
  std::size_t index = 0;
  for (const Model::Tree& tree : model.trees) {
    for (const int hand : tree.hands) {
      const Link& link = tree.skeleton->links[hand];
      const std::string name = tree.name + "/" + link.name;
      const auto open = [&](const char* element, int part) {
        xml.Open(element).Set("class", "tie").Set("name", InnerName("hold", index, part));
        xml.Set("body1", name).Set("body2", any_prop).Set("anchor", "0 0 0");
        xml.Set("active", "false").End();
      };
      xml.Open("equality").Children();
      open("weld", 0);
      open("connect", 1);
      xml.Close("equality");
      // A link never collides with its parent, so these exclude nothing until they are aimed. There
      // is one for the hand, and one for each plate on it.
      const auto count =
          HasPlates(tree) ? std::ranges::count(tree.plating->plates, hand, &Plate::link) : 0;
      xml.Open("contact").Children();
      for (int k = 0; k <= count; ++k) {
        xml.Open("exclude").Set("body1", tree.name + "/" + tree.skeleton->links[link.parent].name);
        xml.Set("body2", name).End();
      }
      xml.Close("contact");
      ++index;
    }
  }
}

}  // namespace

std::string InnerName(const char* kind, std::size_t index, int part) {
  return Text("/", kind, index, "_", part);
}

std::string WeighingMjcf(const Rigid& rigid) {
  Xml xml;
  xml.Literal("<mujoco><asset>\n");
  WriteHulls(xml, rigid, 0);
  xml.Literal("</asset><worldbody><body>\n");
  for (int k = 0; k < std::ssize(rigid.pieces); ++k) {
    OpenPiece(xml, rigid, 0, k, Vec3::Zero());
    xml.Numbers("density", rigid.pieces[k].material.density).End();
  }
  xml.Literal("</body></worldbody></mujoco>\n");
  return xml.text();
}

void CheckLayers(const Model& model) { ClansOf(model); }

void WritePropAssets(Xml& xml, const Model& model) {
  if (model.props.empty()) return;
  xml.Open("asset").Children();
  for (std::size_t i = 0; i < model.props.size(); ++i) WriteHulls(xml, *model.props[i].rigid, i);
  xml.Close("asset");
}

void WriteProps(Xml& xml, const Model& model) {
  const std::vector<Clan> clans = ClansOf(model);
  WriteSites(xml, model, Tie::kWorld, Vec3::Zero(), Quat::Identity());
  for (int i = 0; i < std::ssize(model.props); ++i) {
    const Rigid& rigid = *model.props[i].rigid;
    if (rigid.mobility != Mobility::kAttached) WriteProp(xml, model, i, MasksOf(rigid, clans));
  }
}

void WriteTies(Xml& xml, const Model& model) {
  for (std::size_t i = 0; i < model.ties.size(); ++i) {
    xml.Open("tendon").Children();
    if (model.ties[i].is_line()) WriteLine(xml, model.ties[i], i);
    xml.Close("tendon");
    xml.Open("equality").Children();
    WriteEquality(xml, model.ties[i], i);
    xml.Close("equality");
  }
  const auto loose =
      std::ranges::find(model.props, Mobility::kDynamic,
                        [](const Model::Prop& prop) { return prop.rigid->mobility; });
  if (loose != model.props.end()) WriteHands(xml, model, loose->name);
}

}  // namespace thew::physics
