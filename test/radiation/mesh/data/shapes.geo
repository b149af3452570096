// Three unit cubes in a row along x: a hexahedron, two prisms, and tetrahedra with a pyramid.
// Gmsh 4.8.4 wrote the meshes with:
//   gmsh -3 shapes.geo -format msh22 -o shapes-2.2-text.msh
//   gmsh -3 shapes.geo -format msh22 -bin -save_parametric -o shapes-2.2-binary.msh
//   gmsh -3 shapes.geo -format msh41 -save_parametric -o shapes-4.1-text.msh
//   gmsh -3 shapes.geo -format msh41 -bin -o shapes-4.1-binary.msh
//   gmsh -3 shapes.geo -format msh41 -part 2 -part_ghosts -o shapes-4.1-partitioned.msh
//   gmsh -3 shapes.geo -format msh41 -part 2 -part_ghosts -part_split -o shapes-4.1-split.msh
// Gmsh 4.15.2 wrote the others, in the version that each is named for:
//   1, 3-binary, 3-text (parametric), 4.0-text (parametric, in two partitions),
//   4.1-order-2 (binary), 2.2-order-2-incomplete
// Its API wrote view*.msh, for shapes-4.1-text.msh. The last step of "mass density" is 1 + x + 2 y + 4 z.
Mesh.MeshSizeMin = 2;
Mesh.MeshSizeMax = 2;
For i In {0:3}
  Point(1 + i) = {i, 0, 0, 2};
  Point(5 + i) = {i, 1, 0, 2};
  Line(1 + i) = {1 + i, 5 + i};
EndFor
For i In {0:2}
  Line(5 + i) = {1 + i, 2 + i};
  Line(8 + i) = {5 + i, 6 + i};
  Curve Loop(1 + i) = {5 + i, 2 + i, -(8 + i), -(1 + i)};
  Plane Surface(1 + i) = {1 + i};
EndFor
Transfinite Surface{1, 2};
Recombine Surface{1};

// Each list holds the top, the volume, and the sides y-, x+, y+, x-.
a[] = Extrude {0, 0, 1} { Surface{1}; Layers{1}; Recombine; };
b[] = Extrude {0, 0, 1} { Surface{2}; Layers{1}; Recombine; };
c[] = Extrude {0, 0, 1} { Surface{3}; };

Physical Volume("all of it", 1) = {a[1], b[1], c[1]};
Physical Volume("prisms", 2) = {b[1]};
Physical Volume(7) = {c[1]};
Physical Surface("floor", 1) = {1, -2, 3};
Physical Surface("ends", 2) = {a[5], c[3]};
Physical Surface("interior", 3) = {a[3]};
Physical Surface(9) = {a[5]};
Physical Curve("edge", 1) = {1};
Physical Point("origin", 1) = {1};
