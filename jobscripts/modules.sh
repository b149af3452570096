# shellcheck shell=bash
# A job inherits the environment of the login node, whose module tree may be for another processor.

# Unloads the modules of a site that names its own, and drops all that says where modules lie.
forget_modules() {
  # shellcheck disable=SC2154 # from the site's file
  if ((${#modules[@]} > 0)) && [[ ${MODULEPATH:-} ]] && command -v module >/dev/null; then
    module purge || true
  fi
  # Lmod and Environment Modules set the path up only while these say that they have not yet.
  unset "${!MODULEPATH@}" LOADEDMODULES _LMFILES_ "${!_ModuleTable@}" "${!__LMOD_REF_COUNT_@}" \
    LMOD_DEFAULT_MODULEPATH __LMOD_STACK_MODULEPATH __MODULES_SHARE_MODULEPATH __Init_Default_Modules
}

# Reads the site's file, and loads its modules from the tree that a login on this node would have.
enter_site_on_node() {
  local node_profile=(/etc/profile.d/*.sh)
  # shellcheck source=jobscripts/site.sh
  source "${FLUENCE_SITE_FILE:?use jobscripts/submit}"
  forget_modules
  ((${#modules[@]} == 0)) || read_profile "${node_profile[@]}"
  enter_site
}

# A profile is not written for `set -e`, and may change the arguments.
read_profile() {
  local profile
  for profile; do
    # shellcheck source=/dev/null
    [[ ! -r $profile ]] || source "$profile" || true
  done
}
