{"linear", "1ce08a275fc608fb"},
