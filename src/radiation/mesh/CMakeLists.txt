fluence_module(mesh
  SOURCES box.cpp connect.cpp contact.cpp corners.cpp distribute.cpp face_tree.cpp gmsh.cpp msh_checks.cpp
          msh_contacts.cpp msh_contents.cpp msh_data.cpp msh_file.cpp msh_groups.cpp
          msh_nodes.cpp msh_planar.cpp msh_stream.cpp msh_types.cpp partition.cpp reduced_corners.cpp
          repair.cpp share.cpp sphere.cpp whole.cpp
  USES fluence_parallel)
