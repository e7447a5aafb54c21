# The tutorial's spoken prompts. `python -m overhand_nodes.sound.make` makes a WAV for each that has none.
tutorial_welcome: Welcome. Let's learn three gestures.
tutorial_left: Move your hand to the left, then back to the middle.
tutorial_right: Now move your hand to the right, then back to the middle.
tutorial_point: Now point. Keep your index finger straight, and bend the others.
tutorial_good: Well done!
tutorial_finished: That's all three. Press button B to go back to the menu.
