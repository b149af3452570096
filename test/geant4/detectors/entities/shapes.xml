<?xml version="1.0" encoding="UTF-8"?>
<orb name="bead" r="8*&rows;"/>
