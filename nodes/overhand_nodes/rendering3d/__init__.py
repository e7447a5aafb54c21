"""A small 3D renderer, quick enough for software OpenGL. Lengths are millimetres, and z is up.

Describe a `world.World` of things, then have `renderer.Renderer` draw it. Only `renderer` and `gpu` need OpenGL.
"""
