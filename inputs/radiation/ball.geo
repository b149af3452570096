// A unit sphere of tetrahedra, finer near the surface, where the field of a thick sphere is steep.
// Gmsh 4.8.4 wrote ball.msh with:
//   gmsh -3 -format msh41 ball.geo
SetFactory("OpenCASCADE");
Sphere(1) = {0, 0, 0, 1};
Physical Volume("ball") = {1};
Physical Surface("outer") = {1};

Field[1] = MathEval;
Field[1].F = "0.18 - 0.112 * (x * x + y * y + z * z)^2";
Background Field = 1;
Mesh.MeshSizeExtendFromBoundary = 0;
Mesh.MeshSizeFromPoints = 0;
