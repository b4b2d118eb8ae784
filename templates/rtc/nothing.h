// Stands for each of the system's headers that the layer includes.
